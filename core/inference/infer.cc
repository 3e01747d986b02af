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

// Where the search for the mode starts. The written weights maximise a proxy's MaxEnt-Z likelihood,
// and the default prior is already centred on them.
Vector FirstGuess(const Evidence& evidence, const Prior& prior, const InferenceOptions& options) {
  const Eigen::Index width = std::ssize(evidence.names);
  Vector guess = prior.mean;
  if (options.has_default_prior() || !evidence.training) return guess;
  const Training& training = *evidence.training;
  const Vector shift = (training.centre.array() != 0)
                           .select(training.rationality * training.centre - guess.head(width), 0);
  // Shift the price columns too, since prices are measured from the goal's reward.
  return guess +
         prior.root.leftCols(width) *
             prior.root.topLeftCorner(width, width).triangularView<Eigen::Lower>().solve(shift);
}

// With price lists alone, the posterior is the prior. The draws come in antithetic pairs, so that
// their mean is exactly what was written.
Inference DrawFromPrior(const Evidence& evidence, const Prior& prior,
                        const InferenceOptions& options) {
  const int pairs = (options.sample_count + 1) / 2;
  const std::vector<int>& columns = prior.columns.back();
  Random random(options.seed, "prices");
  const Matrix normal =
      Matrix::NullaryExpr(pairs, prior.mean.size(), [&] { return random.Normal(); });
  const Matrix deviations = Multiply(normal, Matrix(prior.root(columns, kAll).transpose()));
  Matrix weights(2 * pairs, columns.size());
  weights(Eigen::seq(0, Eigen::last, 2), kAll) = deviations;
  weights(Eigen::seq(1, Eigen::last, 2), kAll) = -deviations;
  weights.rowwise() += prior.mean(columns).transpose();
  return {.samples = {evidence.names, std::move(weights), 1},
          .diagnostics = {.max_r_hat = 1,
                          .min_effective_sample_size = 1.0 * pairs,
                          .min_tail_effective_sample_size = 1.0 * pairs}};
}

}  // namespace

absl::StatusOr<Inference> Infer(const Evidence& evidence, const InferenceOptions& options,
                                const Context& context, const ProgressCallback& progress) {
  IRD_RETURN_IF_ERROR(CheckOptions(options, std::ssize(evidence.names)));
  // The prior, its precision and the fits to the posterior are each a width × width matrix.
  const int64_t width = std::ssize(evidence.names);
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(sizeof(double) * width * (6 * width + 3 * options.sample_count)));
  IRD_ASSIGN_OR_RETURN(const Prior prior, MakePrior(evidence, options));
  if (std::ranges::all_of(evidence.observations, &Observation::price_list)) {
    return DrawFromPrior(evidence, prior, options);
  }

  if (progress) progress({.phase = Progress::Phase::kFindingMode});
  IRD_ASSIGN_OR_RETURN(const Density density, Density::Create(evidence, prior, options, context));
  std::optional<Jumps> jumps = Jumps::Create(evidence, prior, density);
  Gaussian start = {FirstGuess(evidence, prior, options), prior.root};
  if (jumps) start = {jumps->Settle(start.mean, options.seed), jumps->rest()};
  IRD_ASSIGN_OR_RETURN(const Gaussian fit, FitAtMode(density, start, context));
  Sampler sampler(density, jumps, fit, options, context, progress);
  IRD_RETURN_IF_ERROR(sampler.WarmUp());
  IRD_ASSIGN_OR_RETURN(const Matrix draws, sampler.Sample());
  return Inference{{evidence.names, draws(kAll, prior.columns.back()), sampler.chain_count()},
                   sampler.diagnostics()};
}

absl::StatusOr<Matrix> SpreadBeforePicks(const Evidence& evidence, const InferenceOptions& options,
                                         const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Prior prior, MakePrior(evidence, options));
  IRD_ASSIGN_OR_RETURN(const Density density, Density::Create(evidence, prior, options, context));
  IRD_ASSIGN_OR_RETURN(const Gaussian fit,
                       FitAtMode(density.WithoutPicks(),
                                 {FirstGuess(evidence, prior, options), prior.root}, context));
  return Matrix(fit.root(prior.columns.back(), kAll));
}

}  // namespace ird
