#include "server/catalog/inference.h"

#include "core/inference/agreement.h"
#include "core/inference/infer.h"
#include "server/admission/cost.h"
#include "server/catalog/records.h"
#include "server/convert/posterior.h"
#include "server/convert/time.h"

namespace ird::server {
namespace {

absl::StatusOr<std::vector<Reference>> FindProxies(Call& call, const v1::Posterior& message) {
  const int count = message.proxy_rewards_size();
  if ((count == 0 && !message.has_samples()) || count > kMaxObservations) {
    return Invalid("proxy_rewards", "has ", count, " names; it must have from 1 to ",
                   kMaxObservations);
  }
  std::vector<Reference> proxies;
  for (const std::string& name : message.proxy_rewards()) {
    const std::string field = absl::StrCat("proxy_rewards[", proxies.size(), "]");
    IRD_ASSIGN_OR_RETURN(Reference proxy, FindResource(call, kProxyRewards, name, field));
    if (std::ranges::find(proxies, proxy) != proxies.end()) {
      return Invalid(field, name, " is listed twice, which would count its evidence twice");
    }
    proxies.push_back(std::move(proxy));
  }
  return proxies;
}

// Runs the sampler, and writes its diagnostics into `message`.
absl::StatusOr<RewardSamples> Sample(Call& call, const Evidence& evidence,
                                     const InferenceOptions& options,
                                     const ProgressCallback& progress, v1::Posterior& message) {
  if (options.has_default_prior()) {
    std::vector<std::string> names(message.proxy_rewards().begin(), message.proxy_rewards().end());
    names.resize(evidence.observations.size(), "this answer");
    IRD_RETURN_IF_ERROR(CheckAgreement(evidence, names));
  }
  Inference inference;
  IRD_RETURN_IF_ERROR(call.RunInBackground([&](Call& background) {
    IRD_ASSIGN_OR_RETURN(inference, Infer(evidence, options, background.context(), progress));
    return absl::OkStatus();
  }));
  WriteDiagnostics(inference.diagnostics, *message.mutable_diagnostics());
  return std::move(inference.samples);
}

// Fills in the record's dependencies and bulk, and leaves in `message` what is not in the bulk.
Shared<Belief> Complete(Call& call, v1::Posterior& message, const Observations& unstored,
                        const ProgressCallback& progress, Record& record) {
  IRD_ASSIGN_OR_RETURN(const InferenceOptions options, ToOptions(message.options()));
  if (unstored.empty() || !message.proxy_rewards().empty()) {
    IRD_ASSIGN_OR_RETURN(record.dependencies, FindProxies(call, message));
  }
  Observations observations;
  for (const Reference& proxy : record.dependencies) {
    IRD_ASSIGN_OR_RETURN(observations.emplace_back(), LoadObservation(call, proxy));
  }
  observations.insert(observations.end(), unstored.begin(), unstored.end());
  RewardSamples samples;
  if (message.has_samples()) {
    IRD_ASSIGN_OR_RETURN(samples, ToSamples(message.samples()));
  }
  IRD_ASSIGN_OR_RETURN(Evidence evidence,
                       GatherEvidence(std::move(observations), samples.names, call.context()));
  if (!message.has_samples()) {
    IRD_ASSIGN_OR_RETURN(samples, Sample(call, evidence, options, progress, message));
  }
  IRD_ASSIGN_OR_RETURN(
      auto belief, BuildBelief(call, std::move(evidence), message, samples.weights, record.uid));

  IRD_RETURN_IF_ERROR(call.context().MakeRoom(2 * sizeof(double) * samples.weights.size()));
  v1::Posterior bulk;
  WriteSamples(samples, *bulk.mutable_samples());
  v1::InferenceOptions& filled = *message.mutable_options();
  bulk.mutable_options()->mutable_alternative_proxies()->Swap(filled.mutable_alternative_proxies());
  record.bulk = SerializeStably(bulk);

  message.clear_samples();
  filled.set_beta(options.beta_or_default());
  filled.set_sample_count(options.sample_count);
  message.mutable_diagnostics()->set_sample_count(samples.weights.rows());
  WriteWeightSummaries(*belief, message);
  return belief;
}

}  // namespace

void ClearOutputs(v1::Posterior& message) {
  message.clear_name();
  message.clear_uid();
  message.clear_create_time();
  message.clear_diagnostics();
  message.clear_weights();
  message.clear_parent();
  message.clear_origin();
  message.clear_version();
  message.mutable_options();  // Unset and empty options must serialise alike.
  if (!message.has_samples()) return;
  message.mutable_samples()->clear_chain_count();
  message.mutable_samples()->clear_written_covariance();
}

absl::Status StorePosterior(Call& call, std::string name, v1::Posterior& message,
                            const ProgressCallback& progress, v1::View view,
                            v1::Posterior& stored) {
  Record record = NewRecord(kPosteriors, std::move(name), SerializeStably(message));
  const auto complete = [&]() -> absl::Status {
    IRD_RETURN_IF_ERROR(Complete(call, message, {}, progress, record).status());
    message.set_name(record.name);
    message.set_uid(record.uid);
    *message.mutable_create_time() = TimeMessage();
    record.summary = SerializeStably(message);
    return absl::OkStatus();
  };
  return CreateResource(call, record, complete, view, stored);
}

Shared<Belief> TryPosterior(Call& call, v1::Posterior& message, const Observations& unstored) {
  Record unkept;
  return Complete(call, message, unstored, nullptr, unkept);
}

}  // namespace ird::server
