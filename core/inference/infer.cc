#include "core/inference/infer.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "core/inference/laplace.h"
#include "core/inference/sampler.h"
#include "core/mdp/checks.h"

namespace ird {
namespace {

absl::Status CheckOptions(const InferenceOptions& options, int64_t features) {
  if (features == 0 || features > kMaxInferredFeatures) {
    return Invalid("proxy_rewards", "their MDPs have ", features,
                   " features, but inference needs from 1 to ", kMaxInferredFeatures);
  }
  IRD_RETURN_IF_ERROR(CheckPositive(options.beta_or_default(), "options.beta"));
  IRD_RETURN_IF_ERROR(CheckRange(options.sample_count, 1,
                                 std::min<int64_t>(kMaxSampleCount, kMaxSampleValues / features),
                                 "options.sample_count"));
  const size_t alternatives = options.alternative_proxies.size();
  if (alternatives > 0 && options.normalizer != Normalizer::kSample) {
    return Invalid("options.alternative_proxies", "only NORMALIZER_SAMPLE uses them");
  }
  if (alternatives > kMaxRivals) {
    return Invalid("options.alternative_proxies", alternatives, " are over the limit of ",
                   kMaxRivals);
  }
  return absl::OkStatus();
}

// Each written proxy's own weights maximise its MaxEnt-Z likelihood.
Vector FirstGuess(const Observations& written, const std::vector<std::string>& names,
                  Vector guess) {
  for (const auto& observation : written) {
    if (!observation->weights) continue;
    guess(Positions(observation->names(), names)) =
        observation->rationality * *observation->weights;
    break;
  }
  return guess;
}

}  // namespace

absl::StatusOr<Inference> Infer(const Observations& observations, const InferenceOptions& options,
                                const Context& context, const ProgressCallback& progress) {
  if (observations.empty()) return Invalid("proxy_rewards", "there must be at least one");
  Inference inference{.samples = {.names = FeatureNames(observations)}};
  const std::vector<std::string>& names = inference.samples.names;
  IRD_RETURN_IF_ERROR(CheckOptions(options, std::ssize(names)));
  const std::optional<Training> training = SurveyTraining(observations, names);
  IRD_ASSIGN_OR_RETURN(const Gaussian prior, MakePrior(names, training, options));
  const Vector best = training ? training->best : Vector::Zero(std::ssize(names));
  const Observations written = Written(observations);
  const Vector start = FirstGuess(written, names, prior.mean);
  const auto warm_up = [&](const Observations& evidence, const std::optional<Density>& surrogate,
                           const ProgressCallback& report) -> absl::StatusOr<Sampler> {
    IRD_ASSIGN_OR_RETURN(const Density density,
                         Density::Create(evidence, names, best, prior, options, context));
    IRD_ASSIGN_OR_RETURN(const Gaussian fit, FitAtMode(density, prior, start, context));
    Sampler sampler(density, surrogate, fit, options, context, report);
    IRD_RETURN_IF_ERROR(sampler.WarmUp());
    return sampler;
  };

  if (progress) progress({.phase = Progress::Phase::kFindingMode});
  // The answers on top of a Gaussian fit to the written proxies: nearly the posterior, with no
  // sweep.
  std::optional<Density> surrogate;
  if (!written.empty() && written.size() < observations.size()) {
    const ProgressCallback silence;
    IRD_ASSIGN_OR_RETURN(const Sampler before, warm_up(written, std::nullopt, silence));
    inference.samples.written_covariance =
        Multiply(before.fit().root, Matrix(before.fit().root.transpose()));
    Observations choices = observations;
    std::erase_if(choices, [](const auto& observation) { return observation->is_written(); });
    IRD_ASSIGN_OR_RETURN(Density answers,
                         Density::Create(choices, names, best, before.fit(), {}, context));
    surrogate.emplace(std::move(answers));
  }
  IRD_ASSIGN_OR_RETURN(Sampler sampler, warm_up(observations, surrogate, progress));
  IRD_ASSIGN_OR_RETURN(inference.samples.weights, sampler.Sample());
  inference.samples.chain_count = sampler.chain_count();
  inference.diagnostics = sampler.diagnostics();
  return inference;
}

}  // namespace ird
