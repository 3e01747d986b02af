#include "core/mdp/mdp.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/status.h"
#include "core/mdp/checks.h"

namespace ird {

Mdp::Mdp(SparseTransitions transitions, int action_count, std::vector<Outcome> initial,
         FeatureTable features, int horizon, std::vector<uint8_t> flags)
    : sparse_(std::make_shared<SparseTransitions>(std::move(transitions))),
      features_(std::make_shared<FeatureTable>(std::move(features))),
      lengths_(action_count, 1.0),
      initial_(std::move(initial)),
      state_count_(static_cast<int>((sparse_->row_starts.size() - 1) / action_count)),
      horizon_(horizon) {
  flags.resize(state_count_);
  FindEnds(std::move(flags));
}

Mdp::Mdp(std::shared_ptr<const Site> site, int start, int horizon)
    : site_(std::move(site)),
      features_(site_, &site_->features),
      lengths_(4, 1.0),
      initial_{{.state = start, .probability = 1}},
      state_count_(grid()->cell_count()),
      horizon_(horizon) {
  lengths_.resize(grid()->action_count(), std::numbers::sqrt2);
  FindEnds({});
}

void Mdp::FindEnds(std::vector<uint8_t> flags) {
  const auto ends = std::make_shared<Ends>(Ends{std::move(flags)});
  ends_ = ends;
  flags_ = grid() != nullptr ? grid()->flags().data() : ends->flags.data();
  if (grid() != nullptr && !grid()->Has(Grid::kTerminal)) {
    ends->has_goal = grid()->Has(Grid::kGoal);
    return;
  }
  for (int state = 0; state < state_count_; ++state) {
    ends->has_goal |= is_goal(state);
    if (is_terminal(state)) ends->terminals.push_back(state);
  }
}

Mdp Mdp::WithHorizon(int horizon) const {
  Mdp copy = *this;
  copy.horizon_ = horizon;
  return copy;
}

Mdp Mdp::Discounted(double discount) const {
  Mdp copy = *this;
  copy.discount_ = discount;
  return copy;
}

Mdp Mdp::On(Site site) const {
  return Mdp(std::make_shared<Site>(std::move(site)), likeliest_start(), horizon_)
      .Discounted(discount_);
}

Mdp Mdp::From(int start, int horizon) const {
  Mdp copy = WithHorizon(horizon);
  copy.initial_ = {{.state = start, .probability = 1}};
  return copy;
}

int Mdp::likeliest_start() const {
  return std::ranges::max(initial_, {}, &Outcome::probability).state;
}

bool Mdp::is_deterministic() const {
  if (grid() != nullptr) return grid()->options().slip == 0;
  return sparse()->next_states.size() + 1 == sparse()->row_starts.size();
}

int64_t Mdp::transition_count() const {
  if (sparse() != nullptr) return std::ssize(sparse()->next_states);
  return int64_t{state_count_} * action_count() * (is_deterministic() ? 1 : 3);
}

Reach FindReach(const Mdp& mdp, int most_moves) {
  Reach reach;
  std::vector<uint8_t> found(mdp.state_count());
  const auto add = [&](int state, double /*probability*/) {
    if (std::exchange(found[state], 1) == 0) reach.states.push_back(state);
  };
  for (const Outcome& start : mdp.initial()) add(start.state, start.probability);
  for (int next = 0; next < std::ssize(reach.states);) {
    reach.ends.push_back(static_cast<int32_t>(reach.states.size()));
    if (std::ssize(reach.ends) > most_moves) break;
    for (; next < reach.ends.back(); ++next) {
      for (int action = 0; action < mdp.action_count(); ++action) {
        mdp.ForEachOutcome(reach.states[next], action, add);
      }
    }
  }
  return reach;
}

bool CanReachGoal(const Mdp& mdp, int most_moves) {
  return std::ranges::any_of(FindReach(mdp, most_moves).states,
                             [&](int state) { return mdp.is_goal(state); });
}

absl::StatusOr<Vector> AlignWeights(const FeatureTable& features, const NamedValues& weights) {
  IRD_ASSIGN_OR_RETURN(Vector aligned, features.Align(weights, "weights.values"));
  const FeatureRows& rows = features.distinct();
  for (int kind = 0; !rows.missing.empty() && kind < rows.size(); ++kind) {
    for (int f = 0; f < aligned.size(); ++f) {
      if (!rows.is_missing(kind, f) || aligned[f] == 0 || features.counts()[kind] == 0) continue;
      return Invalid("weights.values", "the layer \"", rows.names[f],
                     "\" has no data at some open cells: fill them in, or plan from a posterior, "
                     "which keeps off them");
    }
  }
  return aligned;
}

absl::StatusOr<RewardTable> TabulateReward(const Mdp& mdp, const LiteralReward& reward) {
  if (const auto* named = std::get_if<NamedValues>(&reward)) {
    IRD_ASSIGN_OR_RETURN(const Vector weights, AlignWeights(mdp.features(), *named));
    return mdp.features().Tabulate(mdp.features().rows() * weights);
  }
  const auto& values = std::get<std::vector<double>>(reward);
  IRD_RETURN_IF_ERROR(CheckTable(values, mdp.state_count(), mdp.action_count(), "table.values"));
  return RewardTable{.values = values,
                     .stride = static_cast<int>(values.size() / mdp.state_count())};
}

}  // namespace ird
