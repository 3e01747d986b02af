#include "core/questions/behavior.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "base/status.h"
#include "core/compute/random.h"
#include "core/mdp/geometry.h"
#include "core/mdp/occupancy.h"
#include "core/mdp/value_iteration.h"

namespace ird {
namespace {

constexpr int kWalks = 64;
constexpr int kProposedTrips = 8;
// A cell is disputed where one choice makes it this many times as costly as another does.
constexpr double kDisputed = 1.3;
// How long a robot is shown to stay on ground that pays, per unit length of the abandoned trip.
constexpr double kStayPerLength = 3;

// The robot under one choice.
class Traveler {
 public:
  Traveler(std::unique_ptr<const Router> router, Vector rewards)
      : router_(std::move(router)), rewards_(std::move(rewards)) {}

  const CostMap& map() const { return router_->map(); }
  bool IsOpen(int state) const { return (map().square(state).marks & kBarredMarks) == 0; }

  // FAILED_PRECONDITION where the trip cannot be made.
  absl::StatusOr<Behavior> Travel(const Trip& trip, const Context& context) const {
    IRD_ASSIGN_OR_RETURN(Route route, router_->Find(SensedMap(map()), trip, context));
    if (route.failure) return absl::FailedPreconditionError(route.failure->message);
    // A route always arrives, but the agent that the answer is about stays wherever it is paid to.
    double stay = 0;
    if (const std::optional<int> camp = NearestEarning(trip.start.state)) {
      IRD_ASSIGN_OR_RETURN(Route way,
                           router_->Find(SensedMap(map()), {trip.start, *camp}, context));
      if (!way.failure) stay = kStayPerLength * std::exchange(route, std::move(way)).length;
    }
    Vector totals = stay * FeaturesAt(route.states.back());
    for (size_t i = 0; i + 1 < route.states.size(); ++i) {
      const int move = MoveBetween(map().grid(), route.states[i], route.states[i + 1]);
      totals += MoveLength(move) * FeaturesAt(route.states[i]);
    }
    return Behavior{std::move(route.states), std::move(totals), stay > 0};
  }

 private:
  const FeatureTable& features() const { return map().rates().site().features; }
  Vector FeaturesAt(int state) const { return features().rows().row(features().kind(state)); }

  std::optional<int> NearestEarning(int start) const {
    if (rewards_.maxCoeff() <= 0) return std::nullopt;
    const Grid& grid = map().grid();
    const Cell from = grid.CellOf(start);
    std::optional<int> nearest;
    double least = HUGE_VAL;
    for (int state = 0; state < grid.cell_count(); ++state) {
      if (rewards_[features().kind(state)] <= 0 || !IsOpen(state)) continue;
      const double gap = SquaredGap(grid.CellOf(state).x - from.x, grid.CellOf(state).y - from.y);
      if (gap < least) nearest = state;
      least = std::min(least, gap);
    }
    return nearest;
  }

  std::unique_ptr<const Router> router_;
  Vector rewards_;  // By kind.
};

using Travelers = std::vector<Traveler>;

// The least and the most that the choices make a cell cost.
std::pair<double, double> RateRange(const Travelers& travelers, int state) {
  const auto rate = [&](const Traveler& one) { return one.map().rates().rate(state); };
  const auto [cheapest, dearest] = std::ranges::minmax_element(travelers, {}, rate);
  return {rate(*cheapest), rate(*dearest)};
}

bool IsDisputed(const Travelers& travelers, int state) {
  const auto [least, most] = RateRange(travelers, state);
  return most > kDisputed * least;
}

// A trip that starts or ends on disputed ground cannot show a robot avoiding that ground, so it is
// a last resort.
bool EndsInDispute(const Travelers& travelers, const Trip& trip) {
  return IsDisputed(travelers, trip.start.state) || IsDisputed(travelers, trip.goal.state);
}

absl::StatusOr<std::vector<Behavior>> TravelAll(const Travelers& travelers, const Trip& trip,
                                                const Context& context) {
  std::vector<Behavior> behaviors;
  for (const Traveler& traveler : travelers) {
    IRD_ASSIGN_OR_RETURN(behaviors.emplace_back(), traveler.Travel(trip, context));
  }
  return behaviors;
}

// Walks from `state` along `move`, past the disputed ground and half as far again, and returns
// where it stops. Stops early at a wall, or at ground that costs more than any choice makes the
// disputed ground cost.
int WalkClear(const Travelers& travelers, int state, int move) {
  const Grid& grid = travelers[0].map().grid();
  const double dearest = RateRange(travelers, state).second;
  for (int disputed = 0, clear = 0; clear < 2 + disputed / 2;) {
    const int next = grid.Land(state, move);
    if (next == state || !travelers[0].IsOpen(next)) break;
    if (RateRange(travelers, next).first > kDisputed * dearest) break;
    state = next;
    ++(IsDisputed(travelers, state) ? disputed : clear);
  }
  return state;
}

// Short trips across patches of disputed ground.
std::vector<Trip> ProposeTrips(const Travelers& travelers) {
  std::vector<int32_t> disputed;
  std::vector<int32_t> open;
  const FeatureTable& features = travelers[0].map().rates().site().features;
  std::vector<std::optional<bool>> in_dispute(features.kind_count());
  for (int state = 0; state < travelers[0].map().grid().cell_count(); ++state) {
    if (!travelers[0].IsOpen(state)) continue;
    std::optional<bool>& known = in_dispute[features.kind(state)];
    if (!known) known = IsDisputed(travelers, state);
    if (*known) {
      disputed.push_back(state);
    } else if (disputed.empty()) {
      open.push_back(state);
    }
  }
  const std::vector<int32_t>& cells = disputed.empty() ? open : disputed;
  if (cells.empty()) return {};
  Random random(0, "trips");
  std::vector<Trip> trips;
  for (int i = 0; i < kWalks; ++i) {
    const int state = cells[random.Below(std::ssize(cells))];
    const int move = 2 * (i % 2);  // Moves come in opposite pairs.
    trips.push_back({WalkClear(travelers, state, move), WalkClear(travelers, state, move + 1)});
  }
  std::ranges::stable_sort(trips, {},
                           [&](const Trip& trip) { return EndsInDispute(travelers, trip); });
  trips.resize(kProposedTrips);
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
    Vector totals = OccupancyOf(mdp, path).FeatureTotals(mdp);
    behaviors.push_back({std::move(path.states), std::move(totals)});
  }
  return behaviors;
}

absl::StatusOr<std::vector<Behavior>> ShowRoutes(const std::shared_ptr<const Site>& site,
                                                 const Matrix& choices,
                                                 const std::optional<Trip>& trip, double radius,
                                                 const Context& context) {
  const FeatureTable& features = site->features;
  const auto prepare = [&](const Vector& weights) -> absl::StatusOr<Traveler> {
    IRD_ASSIGN_OR_RETURN(CellRates rates,
                         CellRates::Literal(site, features.Name(weights), context));
    IRD_ASSIGN_OR_RETURN(auto router, Router::Exact(std::move(rates), radius, context));
    return Traveler(std::move(router), features.rows() * weights);
  };
  std::vector<absl::StatusOr<Traveler>> prepared(choices.rows());
  context.ParallelFor(static_cast<int>(choices.rows()),
                      [&](int i) { prepared[i] = prepare(choices.row(i)); });
  Travelers travelers;
  for (absl::StatusOr<Traveler>& result : prepared) {
    IRD_ASSIGN_OR_RETURN(Traveler traveler, std::move(result));
    travelers.push_back(std::move(traveler));
  }
  std::vector<Behavior> asked, best;
  if (trip) {
    IRD_ASSIGN_OR_RETURN(asked, TravelAll(travelers, *trip, context));
    const auto shows_dispute = [&](const Behavior& behavior) {
      return !behavior.camps && std::ranges::any_of(behavior.states, [&](int state) {
        return IsDisputed(travelers, state);
      });
    };
    if (std::ranges::any_of(asked, shows_dispute)) return asked;
  }
  for (const Trip& proposal : ProposeTrips(travelers)) {
    absl::StatusOr<std::vector<Behavior>> behaviors = TravelAll(travelers, proposal, context);
    IRD_RETURN_IF_ERROR(context.Check());
    if (!best.empty() && EndsInDispute(travelers, proposal)) break;
    if (behaviors.ok() && DistinctCount(*behaviors) > DistinctCount(best)) {
      best = *std::move(behaviors);
    }
    if (DistinctCount(best) == choices.rows()) break;
  }
  if (best.empty()) best = std::move(asked);
  if (best.empty()) return Invalid("robot_radius", radius, " leaves no room on this site");
  return best;
}

}  // namespace ird
