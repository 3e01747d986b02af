#include "server/planners/trip_analysis.h"

#include "absl/container/node_hash_map.h"
#include "absl/hash/hash.h"
#include "core/mdp/limits.h"
#include "core/planning/touches.h"
#include "server/convert/route.h"
#include "server/convert/time.h"
#include "server/fleet/encounters.h"
#include "server/fleet/fleet.h"

namespace ird::server {
namespace {

// In cells. A smaller difference between two routes may come from smoothing alone.
constexpr double kLeastDetour = 0.5;

void EnqueueAnalysis(Call& call, const Setting& setting, int goal,
                     std::function<absl::StatusOr<JournalEntries>(Call&)> run) {
  call.backend().fleet().EnqueueAnalysis({setting.deployed, setting.deployment()->uid(),
                                          setting.robot, absl::HashOf(setting.nonce, goal),
                                          std::move(run)});
}

v1::StoredTrip TripMessage(const Grid& grid, const Robot& robot, const Trip& trip) {
  const auto write = [&](const Place& place, v1::Place& message) {
    WritePlace(grid, place, message);
    return message.has_pose();
  };
  v1::StoredTrip stored;
  v1::PlanRouteRequest& request = *stored.mutable_request();
  v1::Place start, goal;
  write(trip.goal, goal);
  if (write(trip.start, start)) {
    *request.mutable_start_pose() = start.pose();
    *request.mutable_goal_pose() = goal.pose();
  } else {
    *request.mutable_start() = start.cell();
    *request.mutable_goal() = goal.cell();
  }
  for (const Place& place : trip.via) write(place, *request.add_via());
  request.set_robot_radius(robot.radius);
  request.set_exact(!robot.margin);
  if (robot.margin) request.set_margin(*robot.margin);
  request.set_goal_tolerance(trip.goal_tolerance * Resolution(grid));
  *stored.mutable_update_time() = TimeMessage();
  return stored;
}

absl::StatusOr<JournalEntries> ExamineRoute(Call& call, const Setting& setting, const Robot& robot,
                                            const SensedMap& map, const Trip& trip,
                                            const Route& route) {
  JournalEntries entries;
  const auto sight = [&](int near, bool stopped, double extra_length) {
    const int state = map.Nearest(near, kUnfamiliar);
    if (state < 0) return;
    const Hazard hazard = DescribeHazard(map.grid(), state, [&](int other) {
      return (map.square(other).marks & kUnfamiliar) != 0 ? &map.Why(other) : nullptr;
    });
    v1::Encounter& sighting = entries.encounters.emplace_back(
        Sighting(hazard, stopped, extra_length * Resolution(map.grid())));
    sighting.set_sensed(!map.base().rates().unfamiliar(state));
    sighting.set_at_end(map.grid().Is(state, Grid::kGoal));
  };
  if (route.failure && route.failure->kind == RouteFailure::Kind::kUnfamiliar)
    sight(route.failure->state, true, 0);
  IRD_ASSIGN_OR_RETURN(const std::vector<Detour> detours,
                       FindDetours(call, setting, robot, map, trip, route));
  for (const Detour& detour : detours) {
    if (detour.unfamiliar.cause != Cause::kNone && detour.extra_length >= kLeastDetour)
      sight(detour.state, false, detour.extra_length);
  }
  return entries;
}

// The distance that `path` covers. Steps that stay in place do not count.
double LengthOf(const Mdp& mdp, const Path& path) {
  double length = 0;
  for (size_t i = 0; i + 1 < path.states.size(); ++i) {
    if (path.states[i + 1] != path.states[i]) length += mdp.length(path.states[i], path.actions[i]);
  }
  return length * (mdp.grid() != nullptr ? Resolution(*mdp.grid()) : 1);
}

absl::StatusOr<JournalEntries> ExamineEpisode(const Mdp& mapped, const Mdp& world,
                                              const RewardModel& model,
                                              const std::optional<Path>& path,
                                              const Context& context) {
  const FeatureTable& features = world.features();
  IRD_ASSIGN_OR_RETURN(const Assessment assessment, model.Assess(features.distinct(), context));
  if (UnfamiliarStates(world, assessment.unfamiliar).empty()) return JournalEntries();
  IRD_ASSIGN_OR_RETURN(Path bold, PathAsIfFamiliar(world, model, context));
  const double detour = path ? LengthOf(world, *path) - LengthOf(world, bold) : 0;
  if (path && detour <= 0) return JournalEntries();
  // A target's policy need not go where the best plan does. So for a stopped robot, fall back on
  // the nearest unfamiliar ground that it can reach.
  if (!path) {
    std::ranges::copy(FindReach(world, kMaxStates).states, std::back_inserter(bold.states));
    bold.actions.resize(bold.states.size());
  }
  absl::node_hash_map<int, Reason> reasons;
  const auto why = [&](int state, int action = 0) -> const Reason* {
    const int kind = features.kind(state, action);
    if (assessment.unfamiliar[kind] == 0 ||
        (world.grid() != nullptr && world.grid()->Is(state, Grid::kBlocked)))
      return nullptr;
    const auto [known, added] = reasons.try_emplace(kind);
    if (added) known->second = model.Why(features.distinct(), kind);
    return &known->second;
  };
  for (size_t i = 0; i < bold.states.size(); ++i) {
    const int state = bold.states[i];
    const Reason* reason = why(state, bold.actions[i]);
    if (reason == nullptr) continue;
    v1::Encounter sighting =
        Sighting(world.grid() != nullptr ? DescribeHazard(*world.grid(), state, why)
                                         : Hazard{*reason, {reason->ground}},
                 !path, detour);
    sighting.set_sensed(features.kind(state) >= mapped.features().kind_count());
    sighting.set_at_end(features.distinct().roles[features.kind(state, bold.actions[i])] !=
                        ird::Role::kGround);
    return JournalEntries{{std::move(sighting)}};
  }
  return JournalEntries();
}

}  // namespace

void QueueRouteAnalysis(Call& call, const Setting& setting,
                        std::shared_ptr<const SharedRouter> router, const Robot& robot,
                        const SensedMap& map, const Trip& trip, const Route* route) {
  if (setting.deployed == nullptr) return;
  std::optional<Route> known;
  if (route != nullptr && map.has_fence()) known = *route;
  EnqueueAnalysis(
      call, setting, trip.goal.state,
      [=, router = std::move(router),
       known = std::move(known)](Call& call) -> absl::StatusOr<JournalEntries> {
        JournalEntries entries;
        if (map.has_fence()) {
          IRD_ASSIGN_OR_RETURN(const Route found,
                               known ? *known : router->router().Find(map, trip, call.context()));
          IRD_ASSIGN_OR_RETURN(entries, ExamineRoute(call, setting, robot, map, trip, found));
        }
        entries.trips.push_back(TripMessage(map.grid(), robot, trip));
        return entries;
      });
}

void QueueEpisodeAnalysis(Call& call, const Setting& setting, const Episode& episode,
                          const Mdp& world, std::optional<Path> path) {
  if (setting.deployed == nullptr || !setting.risk.fence) return;
  EnqueueAnalysis(call, setting, -1, [episode, world, path = std::move(path)](Call& call) {
    return ExamineEpisode(episode.mdp, world, *episode.model, path, call.context());
  });
}

}  // namespace ird::server
