// What a request for a plan, a route or a target is to be answered in and under.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/catalog/catalog.h"
#include "server/convert/reward.h"
#include "server/fleet/deployed.h"

namespace ird::server {

struct Setting {
  StoredWorld world;
  Reward reward;
  Risk risk;
  bool baseline_given = false;

  // The rest is for a deployment.
  std::shared_ptr<Deployed> deployed;
  Deployed::Head head;
  absl::Time until = absl::InfiniteFuture();  // When the first of its zones expires.
  std::string robot;
  uint64_t nonce = 0;  // Tells this call's trips from others'.

  const v1::Deployment* deployment() const { return head.deployment.get(); }
};

// The fields that all those requests have.
struct SettingFields {
  template <typename Request>
  explicit SettingFields(const Request& request)
      : mdp(request.mdp()),
        inline_mdp(request.has_inline_mdp() ? &request.inline_mdp() : nullptr),
        deployment(request.has_deployment() ? &request.deployment() : nullptr),
        reward(request.reward()),
        risk(request.risk()) {
    if constexpr (requires { request.robot(); }) robot = request.robot();
    if constexpr (requires { request.allow_unfamiliar(); })
      allow_unfamiliar = request.allow_unfamiliar();
  }

  const std::string& mdp;
  const v1::Mdp* inline_mdp;
  const std::string* deployment;
  const v1::Reward& reward;
  const v1::Risk& risk;
  absl::string_view robot;
  bool allow_unfamiliar = false;
};

// With `earlier`, which is of the same request on a deployment, the revision is the latest that
// this server has heard of, and where that is stricter than the request it prevails without a
// refusal.
absl::StatusOr<Setting> ResolveSetting(Call& call, const SettingFields& fields, RiskUse use,
                                       const Setting* earlier = nullptr);

// Of a revision as it is for everyone, which need not be stored. Refusals name its fields.
absl::StatusOr<Setting> SettingOf(Call& call, const v1::Deployment& deployment);

absl::Status LooserThanDeployment(absl::string_view field);

}  // namespace ird::server
