#include "core/routing/navigator.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace ird {

Navigator::Navigator(std::shared_ptr<const Router> router, std::shared_ptr<const GoalField> field,
                     int goal, bool allow_unfamiliar)
    : router_(std::move(router)),
      field_(std::move(field)),
      map_(router_->map()),
      trip_{.goal = goal, .allow_unfamiliar = allow_unfamiliar} {}

absl::Status Navigator::Apply(const CellChanges& changes, const Context& context) {
  IRD_ASSIGN_OR_RETURN(const bool differs, map_.Apply(changes, context));
  if (differs) route_.reset();
  return absl::OkStatus();
}

std::optional<Navigator::Guidance> Navigator::Guide(int state, int moves) {
  if (field_ != nullptr && !map_.changed() && field_->reaches(state)) {
    Guidance guidance{.states = {state}, .remaining_cost = field_->cost(state)};
    while (std::ssize(guidance.states) <= moves && guidance.states.back() != trip_.goal) {
      guidance.states.push_back(field_->Next(guidance.states.back()));
    }
    return guidance;
  }
  if (!route_) return std::nullopt;
  const Route* hindered = route_->obstacle ? &*route_ : nullptr;
  const std::vector<int32_t>& states = route_->states;
  if (states.empty() && state == trip_.start) return Guidance{.hindered = hindered};
  auto here = std::find(states.begin() + progress_, states.end(), state);
  if (here == states.end()) here = std::ranges::find(states, state);
  if (here == states.end()) return std::nullopt;
  progress_ = here - states.begin();
  return Guidance{.states = {here, here + 1 + std::min<ptrdiff_t>(moves, states.end() - here - 1)},
                  .remaining_cost = route_->remaining_costs[progress_],
                  .escaping = std::cmp_less(progress_, route_->escape_moves),
                  .hindered = hindered};
}

absl::Status Navigator::Replan(int state, const Context& context) {
  route_.reset();
  trip_.start = state;
  progress_ = 0;
  IRD_ASSIGN_OR_RETURN(route_, router_->Find(map_, trip_, context, field_.get()));
  return absl::OkStatus();
}

}  // namespace ird
