#include "server/control/deployment_tracker.h"

#include "core/perception/classifier.h"
#include "server/control/task.h"
#include "server/convert/route.h"
#include "server/convert/time.h"

namespace ird::server {

DeploymentTracker::DeploymentTracker(const Setting& setting, const v1::ControlRequest& opening)
    : deployed_(setting.deployed),
      entry_(deployed_->roster, setting.robot),
      version_(setting.head.version),
      revision_(setting.deployment()->revision()),
      until_(setting.until) {
  if (opening.has_route()) *opening_.mutable_route() = opening.route();
  if (opening.has_plan()) *opening_.mutable_plan() = opening.plan();
  if (opening.has_target()) *opening_.mutable_target() = opening.target();
}

void DeploymentTracker::Follow(absl::FunctionRef<absl::StatusOr<const Setting*>()> follow) {
  constexpr absl::Duration kRetryInterval = absl::Milliseconds(500);
  version_ = deployed_->version();
  const absl::StatusOr<const Setting*> setting = follow();
  follow_status_ = setting.status();
  if (!setting.ok()) {
    until_ = absl::Now() + kRetryInterval;
    return;
  }
  version_ = (*setting)->head.version;
  revision_ = (*setting)->deployment()->revision();
  until_ = (*setting)->until;
}

void DeploymentTracker::FinishResponse(const Backend& backend, const Grid* grid,
                                       const absl::StatusOr<Place>& place,
                                       v1::ControlResponse& response) {
  const absl::Time now = absl::Now();
  const auto stop = [&](const auto&... words) {
    *response.mutable_stop() = MakeStop(v1::Stop::REASON_DEPLOYMENT, absl::StrCat(words...));
  };
  response.set_revision(revision_);
  if (!follow_status_.ok()) stop("the deployment cannot be followed: ", follow_status_.message());
  if (backend.store_watch.out()) {
    const absl::Duration age = now - deployed_->head().confirmed;
    response.set_unconfirmed_seconds(absl::ToDoubleSeconds(age));
    if (age > backend.store_watch.grace())
      stop("the database has not confirmed the deployment for ", absl::ToInt64Seconds(age), " s");
  }
  entry_.Update([&](v1::RobotStatus& status) {
    status.set_revision(revision_);
    *status.mutable_update_time() = TimeMessage(now);
    response.has_stop() ? status.mutable_stop()->CopyFrom(response.stop()) : status.clear_stop();
    if (place.ok()) {
      status.set_state(place->state);
      if (grid != nullptr) WritePlace(*grid, *place, status);
    } else {
      status.clear_state();
      status.clear_cell();
      status.clear_pose();
    }
  });
}

v1::Perception PerceptionUnder(const Setting& setting, const v1::Perception& asked,
                               absl::Status& looser) {
  if (setting.deployment() == nullptr) return asked;
  v1::Perception given;
  given.set_unpriced_share(ClassRules().unpriced_share);
  given.set_classified_share(ClassRules().classified_share);
  given.MergeFrom(setting.deployment()->perception());
  v1::Perception merged = given;
  merged.MergeFrom(asked);
  if (merged.unpriced_share() > given.unpriced_share()) {
    looser = LooserThanDeployment("perception.unpriced_share");
    merged.set_unpriced_share(given.unpriced_share());
  }
  if (merged.classified_share() < given.classified_share()) {
    looser = LooserThanDeployment("perception.classified_share");
    merged.set_classified_share(given.classified_share());
  }
  return merged;
}

}  // namespace ird::server
