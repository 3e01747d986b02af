#include "server/handlers/robots.h"

#include "server/fleet/encounters.h"
#include "server/fleet/fleet.h"
#include "server/fleet/revisions.h"

namespace ird::server {

absl::StatusOr<std::vector<v1::Encounter>> JudgeEncounters(Call& call,
                                                           const std::string& deployment,
                                                           const Setting& setting) {
  IRD_ASSIGN_OR_RETURN(const RewardModel model,
                       RewardModel::Create(setting.reward.belief, setting.risk, call.context()));
  IRD_ASSIGN_OR_RETURN(auto encounters, call.WithStore([&](Store& store, const Context& context) {
    call.backend().fleet().Flush(context);
    return ReadEncounters(store, deployment, context);
  }));
  for (v1::Encounter& encounter : encounters) encounter.set_state(StateUnder(model, encounter));
  return encounters;
}

absl::Status HandleListEncounters(Call& call, const v1::ListEncountersRequest& request,
                                  v1::ListEncountersResponse& response) {
  IRD_ASSIGN_OR_RETURN(const v1::Deployment deployment,
                       ReadDeployment(call, request.deployment(), "deployment"));
  IRD_ASSIGN_OR_RETURN(const Setting setting, SettingOf(call, deployment));
  IRD_ASSIGN_OR_RETURN(auto encounters, JudgeEncounters(call, deployment.name(), setting));
  for (v1::Encounter& encounter : encounters) {
    if (request.include_closed() || encounter.state() != v1::Encounter::STATE_CLOSED)
      *response.add_encounters() = std::move(encounter);
  }
  return absl::OkStatus();
}

absl::Status HandleListRobots(Call& call, const v1::ListRobotsRequest& request,
                              v1::ListRobotsResponse& response) {
  Fleet& fleet = call.backend().fleet();
  IRD_ASSIGN_OR_RETURN(const auto deployed, fleet.Find(call, request.deployment(), "deployment"));
  IRD_ASSIGN_OR_RETURN(const auto robots, fleet.Robots(call, *deployed));
  Assign(robots, *response.mutable_robots());
  return absl::OkStatus();
}

}  // namespace ird::server
