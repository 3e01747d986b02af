#include "core/mdp/site.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_join.h"
#include "base/status.h"

namespace ird {
namespace {

// These bound a sweep of the coarse MDP, and so the time of inference, whatever the site's size.
constexpr int kWantedStates = 700;
constexpr int kMostStates = 1000;
constexpr int kActions = 8;
constexpr int kMostMovesToExit = 20;
// Speckle and mazes break a tile into any number of pieces. The smallest then share a state.
constexpr int kMostStatesPerTile = 4;
constexpr int kHorizonPerMove = 3;
constexpr double kLeastShare = 0.4;

constexpr int32_t kLeftOut = -1;
constexpr int32_t kUnassigned = -2;

struct Partition {
  std::vector<int32_t> states;  // By cell; kLeftOut for those that were.
  int state_count = 0;
  int tile_size = 0;
};

using Neighbours = std::vector<std::vector<int32_t>>;

// Marks the cells to keep as kUnassigned, and reports on them in `coarse`.
std::vector<int32_t> KeepPriced(const Mdp& site, const std::vector<std::string>& priced,
                                CoarseSite& coarse) {
  const FeatureTable& features = site.features();
  const Vector magnitudes = features.Magnitudes();
  Vector unpriced = Vector::Zero(features.kind_count());
  for (int feature = 0; feature < features.feature_count(); ++feature) {
    const std::string& name = features.names()[feature];
    if (magnitudes[feature] == 0 || std::ranges::count(priced, name) > 0) continue;
    coarse.unpriced_features.push_back(name);
    unpriced += features.rows().col(feature).cwiseAbs();
  }
  coarse.kept_counts = Vector::Zero(features.kind_count());
  std::vector<int32_t> cells(site.state_count(), kLeftOut);
  for (int cell = 0; cell < site.state_count(); ++cell) {
    const int kind = features.kind(cell);
    const bool barred = (site.grid()->flags()[cell] & (Grid::kBlocked | Grid::kKeepOut)) != 0;
    if (barred || unpriced[kind] > 0) continue;
    cells[cell] = kUnassigned;
    ++coarse.kept_counts[kind];
  }
  return cells;
}

// Gives `piece` to the unassigned cells connected to `seed` from `low` up to `high`, and counts
// them. No move cuts a corner, so diagonals connect nothing more.
int FillPiece(const Grid& grid, Cell seed, Cell low, Cell high, int piece,
              std::vector<int32_t>& cells) {
  int size = 0;
  std::vector<Cell> pending = {seed};
  while (!pending.empty()) {
    const Cell cell = pending.back();
    pending.pop_back();
    int32_t* row = &cells[grid.StateOf({0, cell.y})];
    if (row[cell.x] != kUnassigned) continue;
    int begin = cell.x;
    int end = cell.x;
    while (begin > low.x && row[begin - 1] == kUnassigned) --begin;
    while (end < high.x && row[end] == kUnassigned) ++end;
    std::fill(row + begin, row + end, piece);
    size += end - begin;
    for (const int y : {cell.y - 1, cell.y + 1}) {
      if (y < low.y || y >= high.y) continue;
      const int32_t* next = &cells[grid.StateOf({0, y})];
      for (int x = begin; x < end; ++x) {
        if (next[x] == kUnassigned && (x == begin || next[x - 1] != kUnassigned)) {
          pending.push_back({x, y});
        }
      }
    }
  }
  return size;
}

void AssignTile(const Grid& grid, Cell low, Partition& partition) {
  const Cell high = {std::min(low.x + partition.tile_size, grid.width()),
                     std::min(low.y + partition.tile_size, grid.height())};
  const auto for_each_cell = [&](const auto& visit) {
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x)
        visit(Cell{x, y}, partition.states[grid.StateOf({x, y})]);
    }
  };
  std::vector<int> sizes;
  for_each_cell([&](Cell cell, int32_t piece) {
    if (piece != kUnassigned) return;
    sizes.push_back(FillPiece(grid, cell, low, high, std::ssize(sizes), partition.states));
  });
  std::vector<int> largest_first(sizes.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(), [&](int piece) { return sizes[piece]; });
  std::vector<int32_t> states(sizes.size());
  for (int rank = 0; rank < std::ssize(sizes); ++rank) {
    states[largest_first[rank]] = partition.state_count + std::min(rank, kMostStatesPerTile - 1);
  }
  for_each_cell([&](Cell, int32_t& piece) {
    if (piece != kLeftOut) piece = states[piece];
  });
  partition.state_count += std::min<int>(std::ssize(sizes), kMostStatesPerTile);
}

// Widens the tiles until there are few enough pieces.
absl::StatusOr<Partition> Tile(const Grid& grid, std::vector<int32_t> cells, double kept,
                               const Context& context) {
  Partition partition{.states = std::move(cells),
                      .tile_size = static_cast<int>(std::ceil(std::sqrt(kept / kWantedStates)))};
  while (true) {
    for (int y = 0; y < grid.height(); y += partition.tile_size) {
      IRD_RETURN_IF_ERROR(context.Check());
      for (int x = 0; x < grid.width(); x += partition.tile_size) {
        AssignTile(grid, {x, y}, partition);
      }
    }
    if (partition.state_count <= kMostStates) return partition;
    partition.tile_size = static_cast<int>(
        std::ceil(partition.tile_size * std::sqrt(1.0 * partition.state_count / kWantedStates)));
    partition.state_count = 0;
    for (int32_t& state : partition.states) state = state == kLeftOut ? kLeftOut : kUnassigned;
  }
}

Neighbours FindNeighbours(const Grid& grid, const Partition& partition) {
  Neighbours neighbours(partition.state_count);
  const auto join = [&](Cell one, Cell other) {
    const int32_t a = partition.states[grid.StateOf(one)];
    const int32_t b = partition.states[grid.StateOf(other)];
    if (a == kLeftOut || b == kLeftOut || std::ranges::count(neighbours[a], b) > 0) return;
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  };
  const int size = partition.tile_size;
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = size; x < grid.width(); x += size) join({x - 1, y}, {x, y});
    if (y == 0 || y % size != 0) continue;
    for (int x = 0; x < grid.width(); ++x) join({x, y - 1}, {x, y});
  }
  return neighbours;
}

// Opens exits to the goal until every state is near one, so that neither separate parts nor long
// corridors stretch the horizon. Returns each state's moves to the goal, which is the last.
std::vector<int> OpenExits(Neighbours& neighbours) {
  const int goal = std::ssize(neighbours);
  std::vector<int> moves(goal + 1, kMostMovesToExit + 1);
  moves[goal] = 0;
  for (int exit = 0; exit < goal; ++exit) {
    if (moves[exit] <= kMostMovesToExit) continue;
    neighbours[exit].push_back(goal);
    moves[exit] = 1;
    std::vector<int32_t> reached = {exit};
    for (size_t i = 0; i < reached.size(); ++i) {
      for (const int32_t next : neighbours[reached[i]]) {
        if (moves[next] <= moves[reached[i]] + 1) continue;
        moves[next] = moves[reached[i]] + 1;
        reached.push_back(next);
      }
    }
  }
  neighbours.emplace_back();
  return moves;
}

// An action per neighbour, those nearest the goal first. Spare actions stay put.
SparseTransitions Connect(Neighbours neighbours, const std::vector<int>& moves_to_goal) {
  SparseTransitions transitions;
  for (int state = 0; state < std::ssize(neighbours); ++state) {
    std::vector<int32_t>& next = neighbours[state];
    std::ranges::stable_sort(next, {}, [&](int32_t other) { return moves_to_goal[other]; });
    next.resize(kActions, state);
    transitions.next_states.insert(transitions.next_states.end(), next.begin(), next.end());
  }
  transitions.probabilities.assign(transitions.next_states.size(), 1);
  transitions.row_starts.resize(transitions.next_states.size() + 1);
  std::iota(transitions.row_starts.begin(), transitions.row_starts.end(), 0);
  return transitions;
}

// The mean of `rows` over each state's cells, and zeros for the goal. `rows` and `weights` are by
// kind.
template <typename Rows>
Matrix Means(const FeatureTable& features, const Partition& partition, const Rows& rows,
             const Vector& weights) {
  Matrix sums = Matrix::Zero(partition.state_count + 1, rows.cols());
  Vector sizes = Vector::Zero(sums.rows());
  const std::vector<int32_t>& states = partition.states;
  for (int begin = 0, end = 0; begin < std::ssize(states); begin = end) {
    const int kind = features.kind(begin);
    while (end < std::ssize(states) && states[end] == states[begin] && features.kind(end) == kind) {
      ++end;
    }
    if (states[begin] == kLeftOut) continue;
    sums.row(states[begin]) += (end - begin) * weights[kind] * rows.row(kind);
    sizes[states[begin]] += (end - begin) * weights[kind];
  }
  return sums.array().colwise() / sizes.array().max(1);
}

// A doorsill is a sliver of any tile, and the agent's choices would say nothing of its price. So
// the cells of such a feature count for more, until they fill a fair share of some state.
Matrix MeanFeatures(const FeatureTable& features, const Partition& partition) {
  const auto present = (features.rows().array() != 0).cast<double>().matrix();
  Vector weights = Vector::Ones(features.kind_count());
  const Vector shares = Means(features, partition, present, weights).colwise().maxCoeff();
  for (int feature = 0; feature < shares.size(); ++feature) {
    if (shares[feature] == 0 || shares[feature] >= kLeastShare) continue;
    const double boost = (1 / shares[feature] - 1) / (1 / kLeastShare - 1);
    weights = weights.cwiseMax(boost * present.col(feature));
  }
  return Means(features, partition, features.rows(), weights);
}

// Each feature gets an equal share, spread by its magnitude. An agent that never starts on costly
// ground only ever avoids it, which shows that it is costly but not how costly.
std::vector<Outcome> StartEverywhere(const Matrix& means) {
  const int count = means.rows() - 1;
  Vector shares = Vector::Zero(count);
  for (const auto& feature : means.topRows(count).colwise()) {
    const double total = feature.cwiseAbs().sum();
    if (total > 0) shares += feature.cwiseAbs() / total;
  }
  if (shares.sum() == 0) shares.setOnes();
  shares /= shares.sum();
  std::vector<Outcome> initial;
  for (int state = 0; state < count; ++state) {
    if (shares[state] > 0) initial.push_back({state, shares[state]});
  }
  return initial;
}

}  // namespace

absl::StatusOr<CoarseSite> CoarsenSite(const Mdp& site, const std::vector<std::string>& priced,
                                       const Context& context) {
  CoarseSite coarse;
  std::vector<int32_t> cells = KeepPriced(site, priced, coarse);
  const double kept = coarse.kept_counts.sum();
  if (kept == 0) {
    return Invalid("weights.values", "no open cell of the site has a price for all its features",
                   coarse.unpriced_features.empty() ? "" : "; without one are ",
                   absl::StrJoin(coarse.unpriced_features, ", "));
  }
  IRD_ASSIGN_OR_RETURN(const Partition partition,
                       Tile(*site.grid(), std::move(cells), kept, context));
  Neighbours neighbours = FindNeighbours(*site.grid(), partition);
  const std::vector<int> moves_to_goal = OpenExits(neighbours);
  const Matrix means = MeanFeatures(site.features(), partition);
  std::vector<int32_t> kinds(means.rows());
  std::iota(kinds.begin(), kinds.end(), 0);

  coarse.tile_size = partition.tile_size;
  coarse.mdp = std::make_shared<const Mdp>(
      Connect(std::move(neighbours), moves_to_goal), std::vector<double>(kActions, 1),
      StartEverywhere(means), FeatureTable(site.features().names(), means, std::move(kinds), 1),
      kHorizonPerMove * std::ranges::max(moves_to_goal));
  return coarse;
}

}  // namespace ird
