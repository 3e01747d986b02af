#include "core/routing/sensed_map.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/status.h"
#include "core/mdp/geometry.h"
#include "core/routing/clearance.h"

namespace ird {
namespace {

const Plane<double> kNoRates;

}  // namespace

SensedMap::SensedMap(const CostMap& base)
    : base_(&base),
      squares_(base.squares()),
      rates_(kNoRates, base.squares().box),
      clearances_(base.clearances()),
      weights_(base.weights()),
      blocks_(base.blocks()),
      least_weight_(base.least_weight()) {}

absl::StatusOr<bool> SensedMap::Apply(const CellChanges& changes, const Context& context) {
  const CellRates& rates = base_->rates();
  IRD_ASSIGN_OR_RETURN(const ChangedRows sensed, ChangeRows(rates.site(), changes));
  Assessment assessment;
  if (sensed.rows.size() > 0) {
    IRD_ASSIGN_OR_RETURN(assessment, rates.Assess(sensed.rows, context));
  }
  std::vector<std::shared_ptr<const Reason>> reasons(sensed.rows.size());
  for (int row = 0; row < sensed.rows.size(); ++row) {
    if (assessment.unfamiliar[row] != 0)
      reasons[row] = std::make_shared<Reason>(rates.model()->Why(sensed.rows, row));
  }

  // Changes are taken region by region, so that two far apart do not cost all that lies between.
  struct Region {
    Box box;
    std::vector<Finding> findings;
    std::optional<Box> marked;
  };
  const int reach =
      base_->steering() ? base_->steering()->reach() : Overhang(base_->footprint().radius);
  const int region_side = 64 + 8 * std::min(reach, 1 << 20);
  std::map<std::pair<int, int>, Region> regions;
  std::optional<Cell> corner;
  for (const auto& [state, change] : changes) {
    const Cell cell = grid().CellOf(state);
    corner = {std::min(corner.value_or(cell).x, cell.x), std::min(corner.value_or(cell).y, cell.y)};
  }
  bool differs = false;
  for (const auto& [state, change] : changes) {
    const uint8_t mapped = base_->square(state).marks & kOwnMarks;
    Finding finding{grid().CellOf(state), mapped};
    std::shared_ptr<const Reason> reason;
    if (change.blocked || mapped == kWall) {
      finding.marks = kWall | (mapped & kKeepOut);
    } else if (const auto row = sensed.row_of.find(state); row != sensed.row_of.end()) {
      reason = reasons[row->second];
      finding.marks = (mapped & kKeepOut) | (reason ? kUnfamiliar : 0);
      if (assessment.rewards[row->second] != rates.rate(state))
        finding.rate = assessment.rewards[row->second];
    }
    const uint8_t before = square(finding.cell).marks & kOwnMarks;
    if (reason != nullptr) {
      const bool news = before != finding.marks || Why(state).features != reason->features;
      differs |= news;
      fence_version_ += int{news};
      sensed_reasons_.insert_or_assign(state, std::move(reason));
    } else if ((before & kUnfamiliar) != 0) {
      sensed_reasons_.erase(state);
    }
    const double new_rate = finding.rate > 0 ? finding.rate : rates.rate(state);
    if (before == finding.marks && new_rate == rate(state)) continue;

    differs = true;
    if (!base_->steering()) least_weight_ = std::min(least_weight_, new_rate);
    savings_ += std::max(rates.rate(state) - new_rate, 0.0) * MoveLength(kFirstDiagonal);
    const bool gap_in_fence =
        rates.unfamiliar(state) && (finding.marks & (kUnfamiliar | kWall)) == 0;
    if (gap_in_fence || base_->steering()) savings_ = std::numeric_limits<double>::infinity();
    const auto [x, y] = finding.cell;
    const Box own = {x, y, x + 1, y + 1};
    Region& region =
        regions.try_emplace({(x - corner->x) / region_side, (y - corner->y) / region_side}, own)
            .first->second;
    region.box = region.box.Joined(own);
    region.findings.push_back(finding);
    if (before != finding.marks) region.marked = region.marked.value_or(own).Joined(own);
  }
  for (const auto& [key, region] : regions) {
    IRD_RETURN_IF_ERROR(context.Check());
    // For the planes of a window, and for the tiles that are kept.
    IRD_RETURN_IF_ERROR(context.MakeRoom((base_->steering() ? 48 : 16) *
                                         region.box.Grown(2 * reach, base_->squares().box).area()));
    Update(region.box, region.findings, region.marked);
  }
  if (!changed()) savings_ = 0;
  return differs;
}

void SensedMap::Update(const Box& box, absl::Span<const Finding> findings,
                       const std::optional<Box>& marked) {
  const Box& whole = base_->squares().box;
  if (rates_.changed() || std::ranges::any_of(findings, &Finding::rate)) {
    Plane<double> rates = rates_.Read(box);
    for (const Finding& finding : findings) rates.at(finding.cell.x, finding.cell.y) = finding.rate;
    rates_.Write(rates, box);
  }
  if (marked) {
    const int reach = Overhang(base_->footprint().radius) + 1;
    Plane<Square> squares = squares_.Read(marked->Grown(2 * reach, whole));
    for (const auto& [cell, marks, rate] : findings) {
      if (marked->Contains(cell.x, cell.y)) squares.at(cell.x, cell.y).marks = marks;
    }
    MarkSquares(grid(), base_->footprint(), squares);
    squares_.Write(squares, marked->Grown(reach, whole));
  }
  if (!base_->steering()) return;
  // A rate tells only under the robot, but a mark as far as its margin.
  const Box affected = box.Grown(base_->steering()->disc_reach(), whole);
  UpdateWeights(marked ? affected.Joined(UpdateClearances(*marked)) : affected);
}

Box SensedMap::UpdateClearances(const Box& marked) {
  const Box& whole = base_->squares().box;
  const int reach = base_->steering()->reach();
  const Box affected = marked.Grown(reach, whole);
  Plane<float> clearances = Clearances(squares_.Read(affected.Grown(reach, whole)), reach, {});
  // Beyond `reach` the exact clearance does not matter. Keep the shared value there, so that tiles
  // can go back to being shared.
  for (int y = affected.top; y < affected.bottom; ++y) {
    const float* shared = &base_->clearances().at(affected.left, y);
    float* own = &clearances.at(affected.left, y);
    for (int i = 0; i < affected.width(); ++i)
      own[i] = std::min(own[i], shared[i]) >= reach ? shared[i] : own[i];
  }
  clearances_.Write(clearances, affected);
  return affected;
}

void SensedMap::UpdateWeights(const Box& affected) {
  const Steering& steering = *base_->steering();
  const Box& whole = base_->squares().box;
  Plane<float> weights(affected);
  steering.Weigh(
      squares_.Read(affected.Grown(steering.disc_reach(), whole)), clearances_.Read(affected),
      [&](const Box& box) { return ReadRates(box); }, affected, weights);
  weights_.Write(weights, affected);
  least_weight_ = std::min<double>(least_weight_, std::ranges::min(weights.values));

  const int side = steering.block_side();
  if (side == 1) return;
  const Box& all_blocks = base_->blocks().box;
  Plane<Block> blocks(affected.InBlocks(side).Grown(1, all_blocks));
  const Box cells = blocks.box.Grown(1, all_blocks).InCells(side).Grown(0, whole);
  FindBlocks(squares_.Read(cells), weights_.Read(cells), side, blocks.box, blocks);
  blocks_.Write(blocks, blocks.box);
}

Plane<double> SensedMap::ReadRates(const Box& box) const {
  Plane<double> rates = base_->ReadRates(box);
  if (!rates_.changed()) return rates;
  const Plane<double> sensed = rates_.Read(box);
  for (size_t i = 0; i < rates.values.size(); ++i)
    rates.values[i] = sensed.values[i] > 0 ? sensed.values[i] : rates.values[i];
  return rates;
}

SensedMap::Contact SensedMap::Touch(int state, int move) const {
  const Cell from = grid().CellOf(state);
  const Cell to = {from.x + kMoves[move].x, from.y + kMoves[move].y};
  if (!grid().Contains(to)) return {};
  Contact contact{.states = {grid().StateOf(to), grid().StateOf({to.x, from.y}),
                             grid().StateOf({from.x, to.y})},
                  .count = move < kFirstDiagonal ? 1 : 3};
  for (int i = 0; i < contact.count; ++i) {
    const uint8_t marks = square(contact.states[i]).marks;
    contact.marks |= marks;
    contact.fenced += (marks & kFenceMarks) != 0 ? 1 : 0;
  }
  return contact;
}

int SensedMap::Nearest(int state, Mark mark) const {
  if ((square(state).marks & mark) != 0) return state;
  const Cell centre = grid().CellOf(state);
  const Box box = Box{centre.x, centre.y, centre.x + 1, centre.y + 1}.Grown(
      Overhang(base_->footprint().radius), base_->squares().box);
  int nearest = -1;
  double least = std::numeric_limits<double>::infinity();
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      if ((square(Cell{x, y}).marks & mark) == 0) continue;
      const double gap = SquaredGap(x - centre.x, y - centre.y);
      if (gap < least) std::tie(least, nearest) = std::pair(gap, grid().StateOf({x, y}));
    }
  }
  return nearest;
}

const Reason& SensedMap::Why(int state) const {
  if (const auto sensed = sensed_reasons_.find(state); sensed != sensed_reasons_.end())
    return *sensed->second;
  const FeatureTable& features = base_->rates().site().features;
  const auto [known, added] = reasons_.try_emplace(features.kind(state));
  if (added) known->second = base_->rates().model()->Why(features.distinct(), known->first);
  return known->second;
}

}  // namespace ird
