#include "server/control/pilot.h"

namespace ird::server {

absl::StatusOr<std::unique_ptr<Pilot>> MakePilot(Call&, const v1::PlanToTargetRequest&) {
  return absl::UnimplementedError("streams do not follow targets yet");
}

}  // namespace ird::server
