#include "server/convert/perception.h"

#include "base/status.h"
#include "core/mdp/checks.h"

namespace ird::server {

absl::Status CheckPerception(const v1::Perception& message) {
  if (message.has_obstacle_lifetime() && !(message.obstacle_lifetime() > 0)) {
    return Invalid("obstacle_lifetime", "is ", message.obstacle_lifetime(),
                   ", but must be above 0");
  }
  if (message.has_occupied_threshold())
    IRD_RETURN_IF_ERROR(CheckRange(message.occupied_threshold(), 1, 100, "occupied_threshold"));
  IRD_RETURN_IF_ERROR(CheckFraction(message.unpriced_share(), "unpriced_share"));
  return CheckFraction(message.classified_share(), "classified_share");
}

}  // namespace ird::server
