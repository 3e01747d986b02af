// What a request for a plan, a route or a target is to be answered in and under.
#pragma once

#include "server/catalog/catalog.h"
#include "server/convert/reward.h"

namespace ird::server {

struct Setting {
  StoredWorld world;
  Reward reward;
  Risk risk;
  bool baseline_given = false;
};

// For any request with the fields `mdp`, `inline_mdp`, `reward` and `risk`, which refusals name.
template <typename Request>
absl::StatusOr<Setting> ResolveSetting(Call& call, const Request& request, RiskUse use) {
  Setting setting{.baseline_given = request.risk().baseline() != v1::BASELINE_UNSPECIFIED};
  IRD_ASSIGN_OR_RETURN(setting.world, request.has_inline_mdp()
                                          ? MakeWorld(call, request.inline_mdp(), "inline_mdp")
                                          : LoadWorld(call, request.mdp(), "mdp"));
  IRD_ASSIGN_OR_RETURN(setting.risk, ToRisk(request.risk(), request.reward(), use));
  IRD_ASSIGN_OR_RETURN(setting.reward, ResolveReward(call, request.reward()));
  return setting;
}

}  // namespace ird::server
