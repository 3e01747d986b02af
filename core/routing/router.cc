#include "core/routing/router.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "core/routing/block_search.h"
#include "core/routing/driving.h"

namespace ird {
namespace {

// A search that reaches fewer cells takes no longer than the call that asked for it.
constexpr size_t kLongSearch = 3000;
constexpr int kLongSearchesBeforeLandmarks = 2;

// Why no robot may stand on a cell with these marks.
absl::string_view WhyBarred(uint8_t marks) {
  if ((marks & kWall) != 0) return "is in a wall";
  if ((marks & kKeepOut) != 0) return "is in a keep-out zone";
  if ((marks & kNearWall) != 0) return "is nearer to a wall than the robot's radius";
  return "is nearer to a keep-out zone than the robot's radius";
}

Route Barred(const SensedMap& map, RouteFailure::Kind kind, int state) {
  return {.failure = RouteFailure{
              kind,
              absl::StrCat(Describe(map.grid(), state), " ", WhyBarred(map.square(state).marks)),
              state}};
}

Route NoWay(const SensedMap& map, int from, int to, int nearest) {
  const Grid& grid = map.grid();
  std::string message =
      absl::StrCat("no way leads from ", Describe(grid, from), " to ", Describe(grid, to));
  if (Overhang(map.base().footprint().radius) > 0) message += " for a robot of this radius";
  if (nearest < 0) {
    absl::StrAppend(&message, ": the start ", WhyBarred(map.square(from).marks),
                    ", with no way out");
  } else {
    absl::StrAppend(&message, ": ", "walls", grid.Has(Grid::kKeepOut) ? " or keep-out zones" : "",
                    grid.has_lanes() ? " or one-way ground" : "", " let it come no nearer than ",
                    Describe(grid, nearest));
  }
  return {.failure = RouteFailure{RouteFailure::Kind::kNoWay, std::move(message),
                                  nearest < 0 ? from : nearest}};
}

int NearestTo(const Grid& grid, int goal, absl::Span<const int32_t> states) {
  const Cell aim = grid.CellOf(goal);
  return std::ranges::min(states, {}, [&](int state) {
    return SquaredGap(grid.CellOf(state).x - aim.x, grid.CellOf(state).y - aim.y);
  });
}

// The cell nearest to `place`, within `tolerance`, that has none of the `shunned` marks.
std::optional<int> NearestWithout(const SensedMap& map, const Place& place, double tolerance,
                                  uint8_t shunned) {
  const Grid& grid = map.grid();
  const Cell centre = grid.CellOf(place.state);
  std::optional<int> nearest;
  const auto consider = [&](int across, int down) {
    const Cell cell = {centre.x + across, centre.y + down};
    if (!grid.Contains(cell) || (map.square(cell).marks & shunned) != 0) return;
    const double distance = (Point(across, down) - place.offset).norm();
    if (distance > tolerance || (nearest && distance == tolerance)) return;
    tolerance = distance;
    nearest = grid.StateOf(cell);
  };
  for (int ring = 1; ring < std::min<double>(tolerance + 1, std::max(grid.width(), grid.height()));
       ++ring) {
    // Only the sides that cross the map, so that a long, narrow one costs no more than its area.
    for (const int side : {-ring, ring}) {
      const bool has_row = grid.Contains({0, centre.y + side});
      const int right = std::min(ring, grid.width() - 1 - centre.x);
      for (int x = std::max(-ring, -centre.x); has_row && x <= right; ++x) consider(x, side);
      const bool has_column = grid.Contains({centre.x + side, 0});
      const int bottom = std::min(ring, grid.height() - 1 - centre.y);
      for (int y = std::max(-ring, -centre.y); has_column && y <= bottom; ++y) consider(side, y);
    }
  }
  return nearest;
}

}  // namespace

// The search for one route: first the escape from any cell where the robot should not be, and then
// a leg to each via point and to the goal.
class Router::Attempt {
 public:
  Attempt(const Router& router, const SensedMap& map, const Trip& trip, const Context& context,
          const Hints& hints)
      : router_(router),
        map_(map),
        grid_(map.grid()),
        trip_(trip),
        context_(context),
        hints_(hints),
        stops_(trip.via) {
    stops_.push_back(trip.goal);
  }

  absl::StatusOr<Route> Run() {
    if (std::optional<Route> refusal = CheckEnds()) return *std::move(refusal);
    const int start = trip_.start.state;
    if (stops_.size() == 1 && start == stops_[0].state) {
      return Measure(map_,
                     {.states = {start},
                      .points = drivable() ? Polyline{PointOf(grid_, stops_[0])} : Polyline()},
                     false);
    }
    IRD_ASSIGN_OR_RETURN(escape_, Escape::Find(map_, start, shunned(), context_));
    // If other unfamiliar ground blocks every way out, escape through it. Measure then names that
    // ground and cuts the route short before it.
    const bool shut_in = escape_.exits().empty();
    if (shut_in && shunned() != kBarredMarks) {
      IRD_ASSIGN_OR_RETURN(escape_, Escape::Find(map_, start, kBarredMarks, context_));
    }
    if (escape_.exits().empty()) return NoWay(map_, start, stops_[0].state, -1);

    std::vector<Polyline> legs;
    for (size_t leg = 0; leg < stops_.size(); ++leg) {
      IRD_ASSIGN_OR_RETURN(legs.emplace_back(), FindLeg(leg));
      if (!legs.back().empty()) continue;
      if (nearest_ < 0) return *hints_.failed_route;
      return NoWay(map_, leg == 0 ? start : stops_[leg - 1].state, stops_[leg].state, nearest_);
    }
    Route route;
    if (drivable()) {
      route = Drive(map_, PreferCurrent(legs));
    } else {
      for (const Point& point : Join(legs).points)
        route.states.push_back(grid_.StateOf(CellAt(grid_, point)));
    }
    while (!shut_in && route.escape_moves + 1 < std::ssize(route.states) &&
           (map_.square(route.states[route.escape_moves]).marks & shunned()) != 0) {
      ++route.escape_moves;
    }
    return Measure(map_, std::move(route), trip_.allow_unfamiliar);
  }

 private:
  bool drivable() const { return map_.base().steering().has_value(); }
  uint8_t shunned() const {
    return trip_.allow_unfamiliar ? kBarredMarks : kBarredMarks | kFenceMarks;
  }
  bool IsOpen(int state) const { return map_.square(state).marks == 0; }

  // Returns a refusal if the start, a via point or the goal is barred. First moves the goal, within
  // its tolerance, to a cell where the robot may be.
  std::optional<Route> CheckEnds() {
    if ((map_.square(trip_.start.state).marks & kWall) != 0)
      return Barred(map_, RouteFailure::Kind::kBadStart, trip_.start.state);
    Place& goal = stops_.back();
    if ((map_.square(goal.state).marks & shunned()) != 0) {
      if (const auto near = NearestWithout(map_, goal, trip_.goal_tolerance, shunned()))
        goal = *near;
    }
    for (size_t i = 0; i < stops_.size(); ++i) {
      if ((map_.square(stops_[i].state).marks & kBarredMarks) == 0) continue;
      Route refusal = Barred(
          map_, i + 1 < stops_.size() ? RouteFailure::Kind::kBadVia : RouteFailure::Kind::kBadGoal,
          stops_[i].state);
      refusal.failure->via = static_cast<int>(i);
      return refusal;
    }
    return std::nullopt;
  }

  // The path of one leg, between cell centres. Empty if there is none.
  absl::StatusOr<Polyline> FindLeg(size_t leg) {
    const Search::Start previous = {leg > 0 ? stops_[leg - 1].state : 0};
    const auto starts =
        leg > 0 ? absl::MakeConstSpan(&previous, 1) : absl::MakeConstSpan(escape_.exits());
    Place& stop = stops_[leg];
    const int from = std::ranges::min(starts, {}, [&](const Search::Start& start) {
                       return (PointOf(grid_, start.state) - PointOf(grid_, stop)).norm();
                     }).state;
    if (drivable() && IsOpen(from) && IsOpen(stop.state)) {
      IRD_ASSIGN_OR_RETURN(Polyline line, SearchBlocks(map_, grid_.CellOf(from),
                                                       grid_.CellOf(stop.state), context_));
      if (!line.empty() ||
          (hints_.failed_route != nullptr && map_.base().steering()->block_side() > 1))
        return line;
    }
    const bool last = leg + 1 == stops_.size();
    const GoalField* field = last && stop.state == trip_.goal.state ? hints_.field : nullptr;
    IRD_ASSIGN_OR_RETURN(std::vector<int32_t> states,
                         router_.SearchCells(map_, starts, stop.state, field, nearest_, context_));
    if (states.empty() && last &&
        (PointOf(grid_, nearest_) - PointOf(grid_, trip_.goal)).norm() <= trip_.goal_tolerance) {
      stop = nearest_;
      IRD_ASSIGN_OR_RETURN(
          states, router_.SearchCells(map_, starts, stop.state, nullptr, nearest_, context_));
    }
    Polyline line;
    for (const int state : states) line.push_back(PointOf(grid_, state));
    return line;
  }

  // Joins the escape and the legs. A drivable way passes through the exact start, via points and
  // goal, and not just their cells' centres.
  Way Join(const std::vector<Polyline>& legs) const {
    Way way;
    if (drivable()) way.Add(PointOf(grid_, trip_.start));
    for (const int state : escape_.WayTo(grid_.StateOf(CellAt(grid_, legs[0][0]))))
      way.Add(PointOf(grid_, state));
    for (size_t leg = 0; leg < legs.size(); ++leg) {
      for (const Point& point : legs[leg]) way.Add(point);
      if (drivable()) way.Add(PointOf(grid_, stops_[leg]), true);
    }
    return way;
  }

  // The way along `legs`, or the current one if that is still open and not clearly worse.
  Way PreferCurrent(const std::vector<Polyline>& legs) const {
    Way rival = Straighten(map_, Join(legs));
    if (hints_.current == nullptr) return rival;
    std::vector<Polyline> kept;
    size_t progress = hints_.progress;
    for (const Polyline& leg : legs) {
      const Cell from = CellAt(grid_, leg.front()), to = CellAt(grid_, leg.back());
      if (!IsOpen(grid_.StateOf(from)) || !IsOpen(grid_.StateOf(to))) return rival;
      if (kept.emplace_back(KeepTo(map_, *hints_.current, progress, from, to)).empty())
        return rival;
    }
    Way current = Straighten(map_, Join(kept));
    return IsClearlyBetter(map_, rival.points, current.points) ? rival : current;
  }

  const Router& router_;
  const SensedMap& map_;
  const Grid& grid_;
  const Trip& trip_;
  const Context& context_;
  const Hints& hints_;
  std::vector<Place> stops_;  // The points to pass through, and the goal.
  Escape escape_;
  int nearest_ = -1;
};

absl::StatusOr<std::unique_ptr<const Router>> Router::Exact(CellRates rates, double radius,
                                                            const Context& context) {
  IRD_ASSIGN_OR_RETURN(CostMap map, CostMap::Create(std::make_shared<CellRates>(std::move(rates)),
                                                    {radius}, nullptr, context));
  return std::make_unique<Router>(std::move(map));
}

absl::StatusOr<Route> Router::Find(const SensedMap& sensed, const Trip& trip,
                                   const Context& context, const Hints& hints) const {
  return Attempt(*this, sensed, trip, context, hints).Run();
}

absl::StatusOr<std::vector<int32_t>> Router::SearchCells(const SensedMap& sensed,
                                                         absl::Span<const Search::Start> starts,
                                                         int goal, const GoalField* field,
                                                         int& nearest,
                                                         const Context& context) const {
  std::unique_ptr<Search> search;
  std::shared_ptr<const Landmarks> landmarks;
  {
    const Lock lock(mutex_);
    search = std::move(idle_search_);
    landmarks = landmarks_;
  }
  if (search == nullptr) {
    IRD_RETURN_IF_ERROR(context.MakeRoom(Search::Bytes(map_.grid())));
    search = std::make_unique<Search>(map_.grid());
  }
  IRD_ASSIGN_OR_RETURN(std::vector<int32_t> path,
                       search->Run({sensed, starts, goal, field, landmarks.get()}, context));
  if (path.empty()) nearest = NearestTo(map_.grid(), goal, search->reached());

  const Lock lock(mutex_);
  // Where there are blocks, the cells are searched only when no way is open.
  if (field == nullptr && map_.blocks().values.empty() && !path.empty() &&
      search->reached().size() > kLongSearch && map_.square(goal).marks == 0 &&
      !landmarks_claimed_) {
    ++long_searches_;
    landmark_seed_ = goal;
  }
  idle_search_.swap(search);
  return path;
}

bool Router::ClaimLandmarks() const {
  const Lock lock(mutex_);
  return long_searches_ >= kLongSearchesBeforeLandmarks && !std::exchange(landmarks_claimed_, true);
}

absl::Status Router::PlaceLandmarks(const Context& context) const {
  mutex_.lock();
  const int seed = landmark_seed_;
  mutex_.unlock();
  IRD_ASSIGN_OR_RETURN(Landmarks landmarks, Landmarks::Place(map_, seed, context));
  const Lock lock(mutex_);
  landmarks_ = std::make_shared<const Landmarks>(std::move(landmarks));
  return absl::OkStatus();
}

}  // namespace ird
