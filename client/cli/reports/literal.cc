#include "client/cli/reports/literal.h"

#include "base/status.h"

namespace ird::cli {

absl::StatusOr<std::optional<v1::PlanResponse>> PlanLiterally(const Client& client,
                                                              const v1::PlanRequest& wary,
                                                              const v1::PlanResponse& wary_plan) {
  v1::Deployment deployment;
  if (wary.has_deployment()) {
    IRD_ASSIGN_OR_RETURN(deployment, client.GetDeployment(wary.deployment()));
  }
  IRD_ASSIGN_OR_RETURN(const v1::Posterior posterior,
                       client.GetPosterior(wary.has_deployment() ? deployment.posterior()
                                                                 : wary.reward().posterior(),
                                           v1::VIEW_BASIC));
  v1::PlanRequest request;
  auto& weights = *request.mutable_reward()->mutable_weights()->mutable_values();
  for (const v1::WeightSummary& weight : posterior.weights()) {
    // A weight for a feature that this world lacks would be refused as a typo.
    if (weight.has_written() && wary_plan.expected_features().contains(weight.feature())) {
      weights[weight.feature()] = weight.written();
    }
  }
  if (weights.empty()) return std::nullopt;
  if (wary.has_inline_mdp()) {
    *request.mutable_inline_mdp() = wary.inline_mdp();
  } else {
    request.set_mdp(wary.has_deployment() ? deployment.mdp() : wary.mdp());
  }
  absl::StatusOr<v1::PlanResponse> plan = client.Plan(request);
  // Where a layer lacks data, literal weights have no meaning.
  if (absl::IsInvalidArgument(plan.status())) return std::nullopt;
  return plan;
}

}  // namespace ird::cli
