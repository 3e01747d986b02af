#include "server/fleet/encounters.h"

#include <algorithm>
#include <map>

#include "absl/strings/escaping.h"
#include "server/catalog/digest.h"
#include "server/catalog/records.h"
#include "server/convert/reward.h"
#include "server/convert/time.h"

namespace ird::server {
namespace {

using Bounds = Eigen::AlignedBox2d;
using Visit = v1::Encounter::Visit;

constexpr size_t kMostEncounters = 200;
constexpr int kMostVisits = 256;
// Sightings this close, in metres or else cells, are of one place. Robots that are unsure of their
// poses see one spill in slightly different places.
constexpr double kSamePlace = 0.5;

Bounds BoundsOf(const v1::Encounter& encounter) {
  Bounds bounds;
  for (const v1::Pose& corner : encounter.polygon())
    bounds.extend(Eigen::Vector2d(corner.x(), corner.y()));
  return bounds;
}

void WriteExtent(const Bounds& bounds, const std::vector<NamedValues>& grounds,
                 v1::Encounter& encounter) {
  encounter.clear_grounds();
  for (const NamedValues& ground : grounds)
    WriteValues(ground, *encounter.add_grounds()->mutable_values());
  encounter.clear_polygon();
  if (bounds.isEmpty()) return;
  for (const auto corner :
       {Bounds::BottomLeft, Bounds::BottomRight, Bounds::TopRight, Bounds::TopLeft}) {
    v1::Pose& pose = *encounter.add_polygon();
    pose.set_x(bounds.corner(corner).x());
    pose.set_y(bounds.corner(corner).y());
  }
}

bool IsSame(const v1::Encounter& a, const v1::Encounter& b) {
  return std::ranges::equal(a.features(), b.features()) && a.at_end() == b.at_end() &&
         a.polygon().empty() == b.polygon().empty() &&
         (a.polygon().empty() || BoundsOf(a).exteriorDistance(BoundsOf(b)) <= kSamePlace);
}

void Count(const Visit& visit, int sign, v1::Encounter& encounter) {
  encounter.set_stop_count(encounter.stop_count() + sign * int{visit.stopped()});
  encounter.set_detour_count(encounter.detour_count() + sign * int{visit.detour_length() > 0});
  encounter.set_detour_length(encounter.detour_length() + sign * visit.detour_length());
}

// Appends `visit`, merging it with any earlier visit of the same trip. The encounter's totals must
// already include `visit`.
void AddVisit(Visit visit, v1::Encounter& encounter) {
  auto& visits = *encounter.mutable_visits();
  if (const auto same = std::ranges::find(visits, visit.trip(), &Visit::trip);
      same != visits.end()) {
    Count(*same, -1, encounter);
    Count(visit, -1, encounter);
    visit.set_stopped(visit.stopped() || same->stopped());
    visit.set_detour_length(std::max(visit.detour_length(), same->detour_length()));
    Count(visit, 1, encounter);
    visits.erase(same);
  }
  visits.Add(std::move(visit));
  if (visits.size() > kMostVisits) visits.erase(visits.begin());
}

void Absorb(const v1::Encounter& other, v1::Encounter& encounter) {
  std::vector<NamedValues> grounds = ToWeightLists(encounter.grounds());
  std::ranges::move(ToWeightLists(other.grounds()), std::back_inserter(grounds));
  KeepExtremes({other.features().begin(), other.features().end()}, grounds);
  WriteExtent(BoundsOf(encounter).merged(BoundsOf(other)), grounds, encounter);
  encounter.set_sensed(encounter.sensed() || other.sensed());
  if (ToTime(other.last_time()) > ToTime(encounter.last_time())) {
    *encounter.mutable_last_time() = other.last_time();
    encounter.set_reason(other.reason());
  }
  encounter.set_stop_count(encounter.stop_count() + other.stop_count());
  encounter.set_detour_count(encounter.detour_count() + other.detour_count());
  encounter.set_detour_length(encounter.detour_length() + other.detour_length());
  for (const Visit& visit : other.visits()) AddVisit(visit, encounter);
}

// Groups the encounters by the one robot that reported them, with those of several robots as one
// more group, and drops the least recently seen of the largest group.
void EvictOne(std::vector<v1::Encounter>& known) {
  const auto sole_reporter = [](const v1::Encounter& encounter) {
    const std::string& first = encounter.visits(0).robot();
    const bool alone =
        std::ranges::count(encounter.visits(), first, &Visit::robot) == encounter.visits_size();
    return alone ? first : "";
  };
  std::map<std::string, int> counts;
  for (const v1::Encounter& encounter : known) ++counts[sole_reporter(encounter)];
  known.erase(std::ranges::min_element(known, {}, [&](const v1::Encounter& encounter) {
    return std::pair(-counts[sole_reporter(encounter)], ToTime(encounter.last_time()));
  }));
}

}  // namespace

v1::Encounter Sighting(const Hazard& hazard, bool stopped, double detour_length) {
  v1::Encounter encounter;
  Assign(hazard.reason.features, *encounter.mutable_features());
  std::sort(encounter.mutable_features()->begin(), encounter.mutable_features()->end());
  encounter.set_reason(hazard.reason.text);
  WriteExtent(hazard.bounds, hazard.grounds, encounter);
  *encounter.mutable_first_time() = *encounter.mutable_last_time() = TimeMessage();
  Visit& visit = *encounter.add_visits();
  visit.set_stopped(stopped);
  visit.set_detour_length(detour_length);
  Count(visit, 1, encounter);
  return encounter;
}

void MergeEncounter(const v1::Encounter& sighting, std::vector<v1::Encounter>& known) {
  const auto same = std::ranges::stable_partition(
      known, [&](const v1::Encounter& encounter) { return !IsSame(encounter, sighting); });
  if (same.empty()) {
    if (known.size() >= kMostEncounters) EvictOne(known);
    known.push_back(sighting);
    known.back().set_id(absl::BytesToHexString(Sha256(SerializeStably(sighting)).substr(0, 4)));
    return;
  }
  std::ranges::sort(same, {}, [](const v1::Encounter& one) { return ToTime(one.first_time()); });
  for (const v1::Encounter& later : same.next()) Absorb(later, same.front());
  Absorb(sighting, same.front());
  known.erase(same.begin() + 1, same.end());
}

void FillZone(const v1::Encounter& encounter, v1::Zone& zone) {
  *zone.mutable_polygon() = encounter.polygon();
  if (zone.keep_out() || !zone.features().empty() || encounter.grounds().empty()) return;
  const auto blamed = [&](const v1::Weights& ground) {
    double total = 0;
    for (const auto& [name, value] : ground.values())
      total += std::ranges::count(encounter.features(), name) > 0 ? std::abs(value) : 0;
    return total;
  };
  for (const auto& [name, value] :
       std::ranges::max_element(encounter.grounds(), {}, blamed)->values()) {
    if (!std::isnan(value)) (*zone.mutable_features())[name] = value;
  }
}

v1::Encounter::State StateUnder(const RewardModel& model, const v1::Encounter& encounter) {
  if (!model.risk().fence) return v1::Encounter::STATE_CLOSED;
  Cause cause = Cause::kNone;
  for (const NamedValues& ground : ToWeightLists(encounter.grounds())) {
    const ird::Role role = encounter.at_end() ? ird::Role::kGoal : ird::Role::kGround;
    cause = FirstCause(cause, WhyGround(model, ground, role).cause);
  }
  return cause == Cause::kNone        ? v1::Encounter::STATE_CLOSED
         : cause == Cause::kForbidden ? v1::Encounter::STATE_FORBIDDEN
                                      : v1::Encounter::STATE_OPEN;
}

}  // namespace ird::server
