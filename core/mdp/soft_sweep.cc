#include "core/mdp/soft_sweep.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "core/mdp/sweep_kernel.h"

namespace ird {
namespace {

// Where an episode is once it is over: a state with no features that no action leaves.
constexpr int kOver = -1;

// The size of the largest equal groups of consecutive actions in which all have the same length: 4
// on a grid.
int RunLength(const std::vector<double>& lengths) {
  const int first =
      std::ranges::find_if(lengths, [&](double x) { return x != lengths[0]; }) - lengths.begin();
  for (int action = 0; action < std::ssize(lengths); ++action) {
    if (lengths[action] != lengths[action - action % first]) return 1;
  }
  return lengths.size() % first == 0 ? first : 1;
}

void LayOutTransitions(const Mdp& mdp, SweepLayout& layout) {
  std::vector<int32_t> numbers(mdp.state_count());
  const int over = static_cast<int>(mdp.initial().size());
  for (int i = 0; i < std::ssize(layout.reach.states); ++i) {
    if (layout.reach.states[i] != kOver) numbers[layout.reach.states[i]] = i;
  }
  SparseTransitions& rows = layout.transitions;
  rows.row_starts.push_back(0);
  for (int i = 0; i < layout.reach.Within(layout.horizon - 1); ++i) {
    const int state = layout.reach.states[i];
    const auto add = [&](int next, double probability) {
      rows.next_states.push_back(next);
      rows.probabilities.push_back(mdp.discount() * probability);
    };
    for (int action = 0; action < layout.actions; ++action) {
      if (state == kOver || mdp.is_terminal(state)) {
        add(over, 1);
      } else {
        mdp.ForEachOutcome(state, action,
                           [&](int next, double chance) { add(numbers[next], chance); });
      }
      rows.row_starts.push_back(rows.next_states.size());
    }
  }
}

void LayOutRewards(const Mdp& mdp, const FeatureTable& features, SweepLayout& layout) {
  layout.run_length = features.stride() > 1 ? 1 : RunLength(mdp.lengths());
  layout.runs = layout.actions / layout.run_length;
  absl::flat_hash_map<std::pair<int, double>, int32_t> terms;  // By kind and length.
  for (int i = 0; i < layout.reach.Within(layout.horizon - 1); ++i) {
    for (int action = 0; action < layout.actions; action += layout.run_length) {
      const int state = layout.reach.states[i];
      const auto term = state == kOver
                            ? std::pair(kOver, 1.0)
                            : std::pair(features.kind(state, action), mdp.length(state, action));
      layout.terms.push_back(terms.try_emplace(term, terms.size()).first->second);
    }
  }
  layout.term_features.setZero(terms.size(), features.feature_count());
  layout.feature_terms.resize(features.feature_count() + 1, terms.size());
  for (const auto& [term, index] : terms) {
    if (term.first != kOver)
      layout.term_features.row(index) = term.second * features.rows().row(term.first);
    layout.feature_terms(features.feature_count(), index) = term.second;
  }
  layout.feature_terms.topRows(features.feature_count()) = layout.term_features.transpose();
}

void LayOutSources(SweepLayout& layout) {
  const std::vector<int32_t>& next = layout.transitions.next_states;
  std::vector<uint32_t> cursors(layout.reach.states.size());
  for (const int state : next) ++cursors[state];
  uint32_t end = 0;
  for (uint32_t& cursor : cursors) {
    end += std::max((std::exchange(cursor, end) + 3) / 4, 1U) * 4;
    layout.source_ends.push_back(end);
  }
  layout.sources.assign(end, static_cast<int32_t>(layout.terms.size()));
  for (size_t row = 0; row < next.size(); ++row) {
    layout.sources[cursors[next[row]]++] = static_cast<int32_t>(row / layout.run_length);
  }
}

SweepLayout LayOut(const Mdp& mdp, const FeatureTable& features) {
  SweepLayout layout{.horizon = mdp.horizon(),
                     .actions = mdp.action_count(),
                     .deterministic = mdp.is_deterministic() && mdp.discount() == 1,
                     .reach = FindReach(mdp, mdp.horizon())};
  for (const Outcome& start : mdp.initial()) layout.initial.push_back(start.probability);
  if (!mdp.terminals().empty()) {
    layout.reach.states.insert(layout.reach.states.begin() + layout.reach.ends[0], kOver);
    for (int32_t& end : layout.reach.ends) ++end;
  }
  LayOutTransitions(mdp, layout);
  LayOutRewards(mdp, features, layout);
  if (layout.deterministic) LayOutSources(layout);
  return layout;
}

}  // namespace

absl::StatusOr<SoftSweep> SoftSweep::Create(const Mdp& mdp, const FeatureTable& features,
                                            const Context& context) {
  // The layout's arrays double as they grow, and it keeps the rows twice for each length of move.
  const int64_t lengths = mdp.lengths().front() == mdp.lengths().back() ? 1 : 2;
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(24 * mdp.transition_count() + 2 * lengths * features.distinct().bytes()));
  return SoftSweep(mdp, features);
}

SoftSweep::SoftSweep(const Mdp& mdp, const FeatureTable& features)
    : layout_(std::make_shared<SweepLayout>(LayOut(mdp, features))),
      buffers_(std::make_unique<SweepBuffers>()) {}

SoftSweep::SoftSweep(const SoftSweep& other)
    : layout_(other.layout_), buffers_(std::make_unique<SweepBuffers>()) {}

SoftSweep::SoftSweep(SoftSweep&&) noexcept = default;
SoftSweep::~SoftSweep() = default;

const SoftSweep::Batch& SoftSweep::Run(const LaneMatrix& weights, const Context& context) {
  // The first run allocates the rewards and the visits.
  bool swept = buffers_->rewards.size() > 0 ||
               context.MakeRoom(2 * sizeof(LaneValues) * layout_->term_features.rows()).ok();
  // Highway's exp takes NaN to 0, which would pass for a result.
  if (swept && weights.allFinite()) {
    Multiply(layout_->term_features, weights, buffers_->rewards);
    swept = RunSweepKernel(*layout_, context, *buffers_, batch_.log_partition);
  }
  if (!swept || !weights.allFinite()) {
    batch_.length = batch_.log_partition = std::numeric_limits<double>::quiet_NaN();
    batch_.totals.setConstant(weights.rows(), kLanes, batch_.length[0]);
    return batch_;
  }
  Multiply(layout_->feature_terms, buffers_->visits, buffers_->totals);
  batch_.totals = buffers_->totals.topRows(weights.rows());
  batch_.length = buffers_->totals.row(weights.rows());
  return batch_;
}

absl::StatusOr<SoftSweep::Agents> SoftSweep::RunAll(const Matrix& weights,
                                                    const Context& context) const {
  const int count = static_cast<int>(weights.rows());
  Agents agents{.log_partition = Vector(count), .totals = Matrix(count, weights.cols())};
  const int shares = std::min(context.threads(), (count + kLanes - 1) / kLanes);
  context.ParallelFor(shares, [&](int share) {
    SoftSweep sweep(*this);
    for (int first = share * kLanes; first < count; first += shares * kLanes) {
      const int width = std::min(kLanes, count - first);
      LaneMatrix lanes = LaneMatrix::Zero(weights.cols(), kLanes);
      lanes.leftCols(width) = weights.middleRows(first, width).transpose();
      const Batch& batch = sweep.Run(lanes, context);
      agents.log_partition.segment(first, width) = batch.log_partition.head(width);
      agents.totals.middleRows(first, width) = batch.totals.leftCols(width).transpose();
    }
  });
  IRD_RETURN_IF_ERROR(context.Check());
  return agents;
}

int64_t SoftSweep::work() const {
  int64_t work = 0;
  for (int step = 0; step < layout_->horizon; ++step) {
    work += layout_->transitions.row_starts[layout_->reach.Within(step) * layout_->actions];
  }
  return work;
}

}  // namespace ird
