#include "core/questions/behavior.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "base/status.h"
#include "core/compute/random.h"
#include "core/planning/occupancy.h"
#include "core/planning/value_iteration.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

constexpr int kLocalTrips = 8;
constexpr int kLongTrips = 4;
// A cell is disputed where one choice makes it this many times as costly as another does.
constexpr double kDisputed = 1.3;

// A router for each choice, on one site.
class Routers {
 public:
  absl::Status Add(const std::shared_ptr<const Mdp>& site, const Vector& weights, double radius) {
    IRD_ASSIGN_OR_RETURN(Tariff tariff, Tariff::Literal(site, site->features().Name(weights)));
    routers_.emplace_back(std::move(tariff), radius);
    return absl::OkStatus();
  }

  const CostMap& map() const { return routers_.front().map(); }
  bool IsOpen(int state) const { return (map().square(state).marks & kBarredMarks) == 0; }

  bool IsDisputed(int state) const {
    const auto rate = [&](const Router& router) { return router.map().tariff().rate(state); };
    return rate(*std::ranges::max_element(routers_, {}, rate)) >
           kDisputed * rate(*std::ranges::min_element(routers_, {}, rate));
  }

  // FAILED_PRECONDITION where the trip cannot be made.
  absl::StatusOr<std::vector<Behavior>> Travel(const Trip& trip, const Context& context) const {
    const FeatureTable& features = map().tariff().mdp().features();
    std::vector<Behavior> behaviors;
    for (const Router& router : routers_) {
      IRD_ASSIGN_OR_RETURN(Route route, router.Find(SensedMap(router.map()), trip, context));
      if (route.obstacle) return absl::FailedPreconditionError(route.obstacle->message);
      Vector totals = Vector::Zero(features.feature_count());
      for (size_t i = 0; i + 1 < route.states.size(); ++i) {
        const int move = MoveBetween(map().grid(), route.states[i], route.states[i + 1]);
        totals += MoveLength(move) * features.rows().row(features.kind(route.states[i]));
      }
      behaviors.push_back({std::move(route.states), std::move(totals)});
    }
    return behaviors;
  }

 private:
  std::deque<Router> routers_;  // They cannot be moved.
};

// From `state` along `move`, past the disputed ground and half as far again, or up to a wall.
int WalkClear(const Routers& routers, int state, int move) {
  const Grid& grid = routers.map().grid();
  for (int disputed = 0, clear = 0; clear < 2 + disputed / 2;) {
    const int next = grid.Land(state, move);
    if (next == state || !routers.IsOpen(next)) break;
    state = next;
    ++(routers.IsDisputed(state) ? disputed : clear);
  }
  return state;
}

// Short trips across patches of disputed ground, then long ones from patch to patch.
std::vector<Trip> ProposeTrips(const Routers& routers) {
  std::vector<int32_t> disputed;
  std::vector<int32_t> open;
  for (int state = 0; state < routers.map().grid().cell_count(); ++state) {
    if (routers.IsOpen(state)) (routers.IsDisputed(state) ? disputed : open).push_back(state);
  }
  const std::vector<int32_t>& cells = disputed.empty() ? open : disputed;
  if (cells.empty()) return {};
  Random random(0, "trips");
  std::vector<Trip> trips;
  for (int i = 0; i < kLocalTrips; ++i) {
    const int state = cells[random.Below(std::ssize(cells))];
    const int move = 2 * (i % 2);  // Moves come in opposite pairs.
    trips.push_back({WalkClear(routers, state, move), WalkClear(routers, state, move + 1)});
  }
  for (int i = 0; i < kLongTrips; ++i) {
    trips.push_back({trips[i].start, trips[kLocalTrips - 1 - i].goal});
  }
  return trips;
}

int DistinctCount(const std::vector<Behavior>& behaviors) {
  int count = 0;
  for (auto one = behaviors.begin(); one != behaviors.end(); ++one) {
    count += std::none_of(behaviors.begin(), one, [&](const Behavior& other) {
      return (one->totals - other.totals).lpNorm<1>() <= 0.05 * one->totals.lpNorm<1>();
    });
  }
  return count;
}

}  // namespace

absl::StatusOr<std::vector<Behavior>> ShowEpisodes(const Mdp& mdp, const Matrix& choices,
                                                   const Context& context) {
  const FeatureTable& features = mdp.features();
  std::vector<Behavior> behaviors;
  for (const auto& weights : choices.rowwise()) {
    const RewardTable reward = features.Tabulate(features.rows() * weights.transpose());
    IRD_ASSIGN_OR_RETURN(const Optimum optimum, ValueIteration(mdp, reward, context));
    Path path = LikeliestPath(mdp, *optimum.policy);
    Occupancy occupancy;
    for (size_t step = 0; step < path.states.size(); ++step) {
      occupancy.visits.push_back({path.states[step], path.actions[step], 1});
    }
    behaviors.push_back({std::move(path.states), occupancy.FeatureTotals(mdp)});
  }
  return behaviors;
}

absl::StatusOr<std::vector<Behavior>> ShowRoutes(const std::shared_ptr<const Mdp>& site,
                                                 const Matrix& choices,
                                                 const std::optional<Trip>& trip, double radius,
                                                 const Context& context) {
  Routers routers;
  for (const auto& weights : choices.rowwise()) {
    IRD_RETURN_IF_ERROR(routers.Add(site, weights, radius));
  }
  if (trip) return routers.Travel(*trip, context);

  std::vector<Behavior> best;
  for (const Trip& proposal : ProposeTrips(routers)) {
    absl::StatusOr<std::vector<Behavior>> behaviors = routers.Travel(proposal, context);
    IRD_RETURN_IF_ERROR(context.Check());
    if (behaviors.ok() && DistinctCount(*behaviors) > DistinctCount(best))
      best = *std::move(behaviors);
    if (DistinctCount(best) == choices.rows()) break;
  }
  if (best.empty()) return Invalid("robot_radius", radius, " leaves no room on this site");
  return best;
}

}  // namespace ird
