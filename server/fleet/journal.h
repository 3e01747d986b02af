// What the store keeps of a deployment's robots: their encounters, their latest trips, and who is
// there. All of it is bounded.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "ird/v1/fleet.pb.h"
#include "server/store/store.h"

namespace ird::server {

// The oldest first.
struct News {
  std::deque<v1::Encounter> encounters;  // Each has one visit, and no id.
  std::deque<v1::StoredTrip> trips;

  void Add(News later);  // Past a bound, as in a long outage, the oldest go.
};

// Returns the encounters that are new. Storing the same news twice changes nothing more.
absl::StatusOr<std::vector<v1::Encounter>> StoreNews(Store& store, const Reference& deployment,
                                                     const News& news, const Context& context);

// The latest first.
absl::StatusOr<std::vector<v1::Encounter>> ReadEncounters(Store& store,
                                                          const std::string& deployment,
                                                          const Context& context);
absl::StatusOr<std::vector<v1::StoredTrip>> ReadTrips(Store& store, const std::string& deployment,
                                                      const Context& context);

absl::Status StoreRoster(Store& store, const Reference& deployment, const std::string& replica,
                         const std::vector<v1::RobotStatus>& robots, const Context& context);
absl::StatusOr<std::vector<v1::RobotStatus>> ReadOtherRosters(Store& store,
                                                              const std::string& deployment,
                                                              const std::string& replica,
                                                              const Context& context);

}  // namespace ird::server
