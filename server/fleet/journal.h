// What the store keeps about a deployment's robots: their encounters, their latest trips, and each
// replica's roster. All of it is bounded.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "ird/v1/fleet.pb.h"
#include "server/store/store.h"

namespace ird::server {

// Encounters and trips that are yet to be stored, the oldest first.
struct JournalEntries {
  std::deque<v1::Encounter> encounters;  // Each has one visit, and no id.
  std::deque<v1::StoredTrip> trips;

  void Add(JournalEntries later);  // Past a bound, as in a long outage, drops the oldest.
};

// Returns the encounters that are new. It is idempotent, so a failed write may be repeated.
absl::StatusOr<std::vector<v1::Encounter>> AppendToJournal(Store& store,
                                                           const Reference& deployment,
                                                           const JournalEntries& entries,
                                                           const Context& context);

// These two return the latest first.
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
