#include "server/convert/zones.h"

#include "base/status.h"
#include "core/mdp/checks.h"
#include "google/protobuf/util/time_util.h"
#include "server/convert/reward.h"

namespace ird::server {

absl::Status CheckZone(const World& world, const v1::Zone& message) {
  using google::protobuf::util::TimeUtil;
  constexpr int kMostCorners = 1000;
  if (world.site() == nullptr) return Invalid("polygon", "needs a grid, and the world is tabular");
  if (message.polygon_size() < 3 || message.polygon_size() > kMostCorners)
    return Invalid("polygon", "has ", message.polygon_size(), " corners; it must have from 3 to ",
                   kMostCorners);
  for (const v1::Pose& corner : message.polygon())
    IRD_RETURN_IF_ERROR(CheckNumbers({corner.x(), corner.y()}, "polygon"));
  IRD_RETURN_IF_ERROR(CheckRange(message.expire_time().seconds(), 0, TimeUtil::kTimestampMaxSeconds,
                                 "expire_time.seconds"));
  IRD_RETURN_IF_ERROR(
      CheckRange(message.expire_time().nanos(), 0, 999'999'999, "expire_time.nanos"));
  const Zone zone = ToZone(message);
  IRD_RETURN_IF_ERROR(CheckNamedValues(zone.features, "features"));
  if (!zone.keep_out && zone.features.empty())
    return Invalid("keep_out",
                   "is not set and there are no `features`, so the zone would do nothing");
  if (StatesIn(world.site()->grid, zone).empty())
    return Invalid("polygon", "covers no cell of the map");
  return absl::OkStatus();
}

Zone ToZone(const v1::Zone& message) {
  Zone zone{.keep_out = message.keep_out(), .features = ToNamedValues(message.features())};
  for (const v1::Pose& corner : message.polygon())
    zone.polygon.emplace_back(corner.x(), corner.y());
  return zone;
}

}  // namespace ird::server
