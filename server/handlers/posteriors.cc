#include "server/handlers/posteriors.h"

#include "absl/time/clock.h"
#include "core/inference/agreement.h"
#include "core/inference/infer.h"
#include "server/admission/cost.h"
#include "server/catalog/catalog.h"
#include "server/catalog/records.h"
#include "server/convert/posterior.h"

namespace ird::server {
namespace {

constexpr absl::Duration kReportInterval = absl::Milliseconds(100);

absl::StatusOr<std::vector<Reference>> FindProxies(Call& call, const v1::Posterior& message) {
  const int count = message.proxy_rewards_size();
  if (count == 0 || count > kMaxObservations) {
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

// The diagnostics go into `message`.
absl::StatusOr<RewardSamples> Sample(Call& call, const Evidence& evidence,
                                     const InferenceOptions& options,
                                     const ProgressCallback& progress, v1::Posterior& message) {
  if (options.has_default_prior()) {
    IRD_RETURN_IF_ERROR(
        CheckAgreement(evidence, {message.proxy_rewards().begin(), message.proxy_rewards().end()}));
  }
  Inference inference;
  IRD_RETURN_IF_ERROR(call.RunInBackground([&](Call& background) {
    IRD_ASSIGN_OR_RETURN(inference, Infer(evidence, options, background.context(), progress));
    return absl::OkStatus();
  }));
  WriteDiagnostics(inference.diagnostics, *message.mutable_diagnostics());
  return std::move(inference.samples);
}

// Refusals name fields of `message`.
absl::Status Complete(Call& call, v1::Posterior& message, const ProgressCallback& progress,
                      Record& record) {
  IRD_ASSIGN_OR_RETURN(const InferenceOptions options, ToOptions(message.options()));
  IRD_ASSIGN_OR_RETURN(record.dependencies, FindProxies(call, message));
  Observations observations;
  for (const Reference& proxy : record.dependencies) {
    IRD_ASSIGN_OR_RETURN(observations.emplace_back(), LoadObservation(call, proxy));
  }
  RewardSamples samples;
  if (message.has_samples()) {
    IRD_ASSIGN_OR_RETURN(samples, ToSamples(message.samples()));
  }
  IRD_ASSIGN_OR_RETURN(Evidence evidence,
                       GatherEvidence(std::move(observations), samples.names, call.context()));
  if (!message.has_samples()) {
    IRD_ASSIGN_OR_RETURN(samples, Sample(call, evidence, options, progress, message));
  }
  IRD_ASSIGN_OR_RETURN(const auto belief, BuildBelief(call, std::move(evidence), message,
                                                      samples.weights, record.uid));

  IRD_RETURN_IF_ERROR(call.context().MakeRoom(2 * sizeof(double) * samples.weights.size()));
  v1::Posterior bulk;
  WriteSamples(samples, *bulk.mutable_samples());
  v1::InferenceOptions& filled = *message.mutable_options();
  bulk.mutable_options()->mutable_alternative_proxies()->Swap(filled.mutable_alternative_proxies());
  record.bulk = SerializeStably(bulk);

  message.set_name(record.name);
  message.set_uid(record.uid);
  message.clear_samples();
  filled.set_beta(options.beta_or_default());
  filled.set_sample_count(options.sample_count);
  message.mutable_diagnostics()->set_sample_count(samples.weights.rows());
  WriteWeightSummaries(*belief, message);
  record.summary = SerializeStably(message);
  return absl::OkStatus();
}

absl::Status Create(Call& call, v1::CreatePosteriorRequest& request,
                    const ProgressCallback& progress, v1::Posterior& response) {
  IRD_ASSIGN_OR_RETURN(std::string name,
                       kPosteriors.NewName("", request.posterior_id(), "posterior_id"));
  v1::Posterior& message = *request.mutable_posterior();
  message.clear_name();
  message.clear_uid();
  message.clear_diagnostics();
  message.clear_weights();
  message.mutable_options();  // No options and empty options are one request.
  if (message.has_samples()) {
    message.mutable_samples()->clear_chain_count();
    message.mutable_samples()->clear_written_covariance();
  }
  Record record = NewRecord(kPosteriors, std::move(name), SerializeStably(message));
  return CreateResource(
      call, record, [&] { return Within("posterior", Complete(call, message, progress, record)); },
      v1::VIEW_FULL, response);
}

}  // namespace

absl::Status HandleCreatePosterior(Call& call, v1::CreatePosteriorRequest& request,
                                   v1::Posterior& response) {
  return Create(call, request, nullptr, response);
}

absl::Status HandleInferPosterior(Call& call, v1::CreatePosteriorRequest& request,
                                  absl::FunctionRef<void(const v1::InferenceProgress&)> report,
                                  v1::InferenceProgress& last) {
  std::optional<Progress::Phase> phase;
  absl::Time next;
  const ProgressCallback progress = [&](const Progress& now) {
    if (phase == now.phase && absl::Now() < next) return;
    phase = now.phase;
    next = absl::Now() + kReportInterval;
    v1::InferenceProgress message;
    WriteProgress(now, message);
    report(message);
  };
  IRD_RETURN_IF_ERROR(Create(call, request, progress, *last.mutable_posterior()));
  last.set_phase(v1::InferenceProgress::PHASE_DONE);
  last.set_fraction(1);
  *last.mutable_diagnostics() = last.posterior().diagnostics();
  return absl::OkStatus();
}

absl::Status HandleGetPosterior(Call& call, const v1::GetPosteriorRequest& request,
                                v1::Posterior& response) {
  IRD_RETURN_IF_ERROR(GetResource(call, kPosteriors, request.name(), request.view(), response));
  if (std::ranges::any_of(response.weights(), &v1::WeightSummary::has_familiar))
    return absl::OkStatus();
  // One that release 0.1 stored has a fence too, but no record of its ranges.
  const absl::StatusOr<StoredPosterior> stored = LoadPosterior(call, request.name(), "name");
  if (stored.ok() && stored->uid == response.uid()) WriteWeightSummaries(*stored->belief, response);
  return absl::OkStatus();
}

absl::Status HandleListPosteriors(Call& call, const v1::ListPosteriorsRequest& request,
                                  v1::ListPosteriorsResponse& response) {
  IRD_ASSIGN_OR_RETURN(
      *response.mutable_next_page_token(),
      ListResources(call, kPosteriors, "", request.page_size(), request.page_token(),
                    [&] { return response.add_posteriors(); }));
  return absl::OkStatus();
}

absl::Status HandleDeletePosterior(Call& call, const v1::DeletePosteriorRequest& request,
                                   google::protobuf::Empty& /*response*/) {
  return DeleteResource(call, kPosteriors, request.name(), request.uid());
}

}  // namespace ird::server
