#include "server/fleet/journal.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "base/status.h"
#include "server/catalog/digest.h"
#include "server/catalog/records.h"
#include "server/convert/time.h"
#include "server/fleet/encounters.h"

namespace ird::server {
namespace {

constexpr char kEncounters[] = "encounter", kTrips[] = "trip", kRosters[] = "roster";
constexpr size_t kMostTrips = 32;
constexpr size_t kMostUnwrittenEncounters = 2048;
// A roster that has not been rewritten for this long is from a replica that died. It allows for
// clocks that differ by a few seconds.
constexpr absl::Duration kRosterLifetime = absl::Seconds(10);

template <typename Message>
Message Parsed(const std::string& bytes) {
  Message message;
  message.ParseFromString(bytes);  // The store has verified the checksum.
  return message;
}

template <typename Message, typename Time>
std::vector<Message> LatestFirst(const Notes& notes, Time time) {
  std::vector<Message> messages;
  for (const auto& [key, bytes] : notes) messages.push_back(Parsed<Message>(bytes));
  std::ranges::stable_sort(messages, std::greater(),
                           [&](const Message& message) { return ToTime((message.*time)()); });
  return messages;
}

bool IsStale(const v1::StoredRoster& roster) {
  return absl::Now() - ToTime(roster.update_time()) > kRosterLifetime;
}

void AddTrips(const std::deque<v1::StoredTrip>& trips, Notes& notes) {
  const auto key = [](const v1::StoredTrip& trip) {
    return absl::BytesToHexString(Sha256(SerializeStably(trip.request())).substr(0, 8));
  };
  for (const v1::StoredTrip& trip : trips) notes[key(trip)] = trip.SerializeAsString();
  const auto all = LatestFirst<v1::StoredTrip>(notes, &v1::StoredTrip::update_time);
  for (size_t i = kMostTrips; i < all.size(); ++i) notes.erase(key(all[i]));
}

}  // namespace

void JournalEntries::Add(JournalEntries later) {
  std::ranges::move(later.encounters, std::back_inserter(encounters));
  std::ranges::move(later.trips, std::back_inserter(trips));
  while (encounters.size() > kMostUnwrittenEncounters) encounters.pop_front();
  while (trips.size() > kMostTrips) trips.pop_front();
}

absl::StatusOr<std::vector<v1::Encounter>> AppendToJournal(Store& store,
                                                           const Reference& deployment,
                                                           const JournalEntries& entries,
                                                           const Context& context) {
  if (!entries.trips.empty()) {
    IRD_RETURN_IF_ERROR(store.EditNotes(
        deployment, kTrips, [&](Notes& notes) { AddTrips(entries.trips, notes); }, context));
  }
  std::vector<v1::Encounter> added;
  if (entries.encounters.empty()) return added;
  const auto merge = [&](Notes& notes) {
    auto known = LatestFirst<v1::Encounter>(notes, &v1::Encounter::last_time);
    for (const v1::Encounter& sighting : entries.encounters) MergeEncounter(sighting, known);
    added.clear();
    Notes merged;
    for (const v1::Encounter& encounter : known) {
      if (!notes.contains(encounter.id())) added.push_back(encounter);
      merged[encounter.id()] = SerializeStably(encounter);
    }
    notes = std::move(merged);
  };
  IRD_RETURN_IF_ERROR(store.EditNotes(deployment, kEncounters, merge, context));
  return added;
}

absl::StatusOr<std::vector<v1::Encounter>> ReadEncounters(Store& store,
                                                          const std::string& deployment,
                                                          const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Notes notes, store.ReadNotes(deployment, kEncounters, context));
  return LatestFirst<v1::Encounter>(notes, &v1::Encounter::last_time);
}

absl::StatusOr<std::vector<v1::StoredTrip>> ReadTrips(Store& store, const std::string& deployment,
                                                      const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Notes notes, store.ReadNotes(deployment, kTrips, context));
  return LatestFirst<v1::StoredTrip>(notes, &v1::StoredTrip::update_time);
}

absl::Status StoreRoster(Store& store, const Reference& deployment, const std::string& replica,
                         const std::vector<v1::RobotStatus>& robots, const Context& context) {
  v1::StoredRoster roster;
  roster.mutable_robots()->Add(robots.begin(), robots.end());
  *roster.mutable_update_time() = TimeMessage();
  const auto replace = [&](Notes& notes) {
    std::erase_if(notes, [&](const auto& note) {
      return note.first == replica || IsStale(Parsed<v1::StoredRoster>(note.second));
    });
    if (!robots.empty()) notes[replica] = roster.SerializeAsString();
  };
  return store.EditNotes(deployment, kRosters, replace, context);
}

absl::StatusOr<std::vector<v1::RobotStatus>> ReadOtherRosters(Store& store,
                                                              const std::string& deployment,
                                                              const std::string& replica,
                                                              const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Notes notes, store.ReadNotes(deployment, kRosters, context));
  std::vector<v1::RobotStatus> robots;
  for (const auto& [writer, bytes] : notes) {
    const auto roster = Parsed<v1::StoredRoster>(bytes);
    if (writer != replica && !IsStale(roster))
      robots.insert(robots.end(), roster.robots().begin(), roster.robots().end());
  }
  return robots;
}

}  // namespace ird::server
