#include "server/planners/setting.h"

#include <algorithm>

#include "absl/random/random.h"
#include "absl/strings/escaping.h"
#include "server/catalog/digest.h"
#include "server/catalog/records.h"
#include "server/convert/time.h"
#include "server/convert/zones.h"
#include "server/fleet/fleet.h"

namespace ird::server {
namespace {

constexpr size_t kLongestRobotName = 64;

// A posterior of supplied samples with no proxy has no training world, and so no fence and no
// default baseline.
absl::Status SetRisk(const v1::Risk& message, const v1::Reward& reward, RiskUse use,
                     Setting& setting) {
  IRD_ASSIGN_OR_RETURN(setting.risk, ToRisk(message, reward, use));
  setting.baseline_given = message.baseline() != v1::BASELINE_UNSPECIFIED;
  const Belief* belief = setting.reward.belief.get();
  if (belief == nullptr || !belief->posterior->evidence().observations.empty())
    return absl::OkStatus();
  setting.risk.fence = false;
  if (!std::exchange(setting.baseline_given, true)) setting.risk.baseline = Baseline::kNone;
  return absl::OkStatus();
}

absl::Status ApplyZones(Call& call, const v1::Deployment& deployment, Setting& setting) {
  std::vector<Zone> zones;
  std::string identity = setting.world.uid;
  const absl::Time now = absl::Now();
  for (const v1::Zone& zone : deployment.zones()) {
    const absl::Time expiry =
        zone.has_expire_time() ? ToTime(zone.expire_time()) : absl::InfiniteFuture();
    if (expiry <= now) continue;
    setting.until = std::min(setting.until, expiry);
    zones.push_back(ToZone(zone));
    identity = Sha256(absl::StrCat(identity, SerializeStably(zone)));
  }
  if (zones.empty()) return absl::OkStatus();
  const std::string uid = absl::BytesToHexString(identity);
  IRD_ASSIGN_OR_RETURN(auto world, call.Cached<World>(uid, [&](Call& call) -> Shared<World> {
    IRD_ASSIGN_OR_RETURN(World zoned, WithZones(*setting.world.world, zones, call.context()));
    return std::make_shared<const World>(std::move(zoned));
  }));
  setting.world = {std::move(world), uid};
  return absl::OkStatus();
}

// Applies to `risk` whatever is stricter in the request. Returns an error for the first field that
// may be less cautious.
absl::Status Tighten(const SettingFields& fields, const Risk& asked, Risk& risk) {
  const v1::Risk& given = fields.risk;
  const auto is_allowed = [&](const std::string& layer) {
    return std::ranges::count(risk.zero_layers, layer) > 0;
  };
  const std::pair<const char*, bool> looser[] = {
      {"allow_unfamiliar", fields.allow_unfamiliar && risk.fence},
      {"risk.disable_fence", !asked.fence && risk.fence},
      {"risk.alpha", given.has_alpha() && asked.alpha < risk.alpha},
      {"risk.touch_tolerance",
       given.has_touch_tolerance() && asked.touch_tolerance > risk.touch_tolerance},
      {"risk.scope", given.scope() != v1::RISK_SCOPE_UNSPECIFIED && asked.scope != risk.scope},
      {"risk.baseline",
       given.baseline() != v1::BASELINE_UNSPECIFIED && asked.baseline != risk.baseline},
      {"risk.zero_layers", !std::ranges::all_of(asked.zero_layers, is_allowed)}};
  if (given.has_alpha()) risk.alpha = std::max(risk.alpha, asked.alpha);
  if (given.has_touch_tolerance())
    risk.touch_tolerance = std::min(risk.touch_tolerance, asked.touch_tolerance);
  for (const auto& [field, is_looser] : looser) {
    if (is_looser) return LooserThanDeployment(field);
  }
  return absl::OkStatus();
}

v1::Reward RewardOf(const v1::Deployment& deployment) {
  v1::Reward reward;
  reward.set_posterior(deployment.posterior());
  return reward;
}

absl::StatusOr<Setting> ResolveDeployed(Call& call, const SettingFields& fields, RiskUse use,
                                        const Setting* earlier) {
  if (fields.reward.source_case() != v1::Reward::SOURCE_NOT_SET)
    return Invalid("reward", "is given, but the deployment has its own posterior");
  if (fields.robot.size() > kLongestRobotName)
    return Invalid("robot", "has ", fields.robot.size(), " bytes; the most is ", kLongestRobotName);
  IRD_ASSIGN_OR_RETURN(std::shared_ptr<Deployed> deployed,
                       earlier != nullptr
                           ? earlier->deployed
                           : call.backend().fleet().Find(call, *fields.deployment, "deployment"));
  Deployed::Head head = deployed->head();
  if (head.deployment == nullptr) return absl::NotFoundError(deployed->name() + " does not exist");
  IRD_ASSIGN_OR_RETURN(const Risk asked, ToRisk(fields.risk, RewardOf(*head.deployment), use));
  IRD_ASSIGN_OR_RETURN(Setting setting, SettingOf(call, *head.deployment));
  const absl::Status looser = Tighten(fields, asked, setting.risk);
  if (earlier == nullptr) IRD_RETURN_IF_ERROR(looser);
  call.revision = head.deployment->revision();
  setting.deployed = std::move(deployed);
  setting.head = std::move(head);
  setting.robot = fields.robot.empty() ? call.caller() : std::string(fields.robot);
  thread_local absl::InsecureBitGen random;
  setting.nonce = earlier != nullptr ? earlier->nonce : absl::Uniform<uint64_t>(random);
  return setting;
}

}  // namespace

absl::StatusOr<Setting> ResolveSetting(Call& call, const SettingFields& fields, RiskUse use,
                                       const Setting* earlier) {
  if (fields.deployment != nullptr) return ResolveDeployed(call, fields, use, earlier);
  Setting setting;
  IRD_ASSIGN_OR_RETURN(setting.world, fields.inline_mdp != nullptr
                                          ? MakeWorld(call, *fields.inline_mdp, "inline_mdp")
                                          : LoadWorld(call, fields.mdp, "mdp"));
  IRD_ASSIGN_OR_RETURN(setting.reward, ResolveReward(call, fields.reward));
  IRD_RETURN_IF_ERROR(SetRisk(fields.risk, fields.reward, use, setting));
  return setting;
}

absl::StatusOr<Setting> SettingOf(Call& call, const v1::Deployment& deployment) {
  Setting setting;
  IRD_ASSIGN_OR_RETURN(setting.world, LoadWorld(call, {deployment.mdp(), deployment.mdp_uid()}));
  IRD_ASSIGN_OR_RETURN(StoredPosterior stored,
                       LoadPosterior(call, {deployment.posterior(), deployment.posterior_uid()}));
  setting.reward = {std::move(stored.belief), std::move(stored.uid)};
  IRD_RETURN_IF_ERROR(SetRisk(deployment.risk(), RewardOf(deployment), RiskUse::kPlan, setting));
  IRD_RETURN_IF_ERROR(ApplyZones(call, deployment, setting));
  return setting;
}

absl::Status LooserThanDeployment(absl::string_view field) {
  return With(Because("LOOSER_THAN_DEPLOYMENT",
                      absl::PermissionDeniedError(absl::StrCat(
                          field,
                          ": may be less cautious than the deployment, whose risk settings "
                          "only a designer can change"))),
              kFieldKey, field);
}

}  // namespace ird::server
