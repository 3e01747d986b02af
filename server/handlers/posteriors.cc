#include "server/handlers/posteriors.h"

#include "absl/time/clock.h"
#include "server/catalog/catalog.h"
#include "server/catalog/inference.h"
#include "server/catalog/records.h"
#include "server/convert/posterior.h"

namespace ird::server {
namespace {

constexpr absl::Duration kReportInterval = absl::Milliseconds(100);

absl::Status Create(Call& call, v1::CreatePosteriorRequest& request,
                    const ProgressCallback& progress, v1::Posterior& response) {
  IRD_ASSIGN_OR_RETURN(std::string name,
                       kPosteriors.NewName("", request.posterior_id(), "posterior_id"));
  ClearOutputs(*request.mutable_posterior());
  return Within("posterior", StorePosterior(call, std::move(name), *request.mutable_posterior(),
                                            progress, v1::VIEW_FULL, response));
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
  // A posterior that release 0.1 stored has a fence, but its summary lacks the familiar ranges.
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
