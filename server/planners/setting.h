// The world, reward and risk that a plan, a route or a target is computed with, taken from the
// request itself or from the deployment that it names.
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

  // The remaining fields are set only for a request on a deployment.
  std::shared_ptr<Deployed> deployed;
  Deployed::Head head;
  absl::Time until = absl::InfiniteFuture();  // When the first of its zones expires.
  std::string robot;
  uint64_t nonce = 0;  // Random, to tell this call's trips from those of other calls.

  const v1::Deployment* deployment() const { return head.deployment.get(); }
};

// A view of the fields that plan, route and target requests have in common.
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

// `earlier` is for a stream that moves to a new revision: it is the setting that the same request
// had before. The latest revision known to this server is then used, and where that is stricter
// than the request, it applies without a refusal.
absl::StatusOr<Setting> ResolveSetting(Call& call, const SettingFields& fields, RiskUse use,
                                       const Setting* earlier = nullptr);

// The setting of a revision, without any one robot's requests. The revision need not be stored.
// Refusals name its fields.
absl::StatusOr<Setting> SettingOf(Call& call, const v1::Deployment& deployment);

absl::Status LooserThanDeployment(absl::string_view field);

}  // namespace ird::server
