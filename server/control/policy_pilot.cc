#include "server/control/policy_pilot.h"

#include <algorithm>
#include <random>

#include "core/routing/geometry.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

int64_t BytesOf(const CellChanges& changes) {
  constexpr int64_t kBytesPerFeature = 96;
  int64_t bytes = changes.capacity() * sizeof(CellChanges::value_type);
  for (const auto& [state, change] : changes) {
    for (const auto& [name, value] : change.features) bytes += kBytesPerFeature + name.size();
  }
  return bytes;
}

}  // namespace

std::optional<int> PolicyPilot::start() const {
  return std::ranges::max(mdp_->initial(), {}, &Outcome::probability).state;
}

absl::Status PolicyPilot::Open() {
  IRD_ASSIGN_OR_RETURN(course_, Chart(mdp_));
  probabilities_.resize(mdp_->action_count());
  return absl::OkStatus();
}

absl::Status PolicyPilot::Apply(const CellChanges& changes) {
  const bool priced = reward_.posterior || std::holds_alternative<NamedValues>(reward_.literal);
  for (const auto& [state, change] : changes) {
    if (!priced && !change.features.empty()) {
      return Invalid("changes.features", "are given, but a reward table puts no price on features");
    }
    const auto known = changes_.find(state);
    if (change == (known != changes_.end() ? known->second : CellChange())) continue;
    course_.reset();
    if (change == CellChange()) {
      changes_.erase(known);
    } else {
      changes_[state] = change;
    }
  }
  if (course_) return absl::OkStatus();
  memory_ = {};
  IRD_ASSIGN_OR_RETURN(memory_, call_.Reserve(BytesOf(changes_) + mdp_->bytes()));
  return absl::OkStatus();
}

absl::Status PolicyPilot::Steer(int state, const v1::ControlRequest& request,
                                v1::ControlResponse& response) {
  const int step = request.step();
  if (std::optional<v1::Stop> stop = Finished(state, step)) {
    *response.mutable_stop() = *std::move(stop);
    return absl::OkStatus();
  }
  if (!course_ || step < course_->first_step || (course_->stop && state != course_->state)) {
    course_.reset();
    IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call_.AwaitReplan());
    IRD_ASSIGN_OR_RETURN(course_, Rechart(state, step));
    course_->state = state;
    response.set_replanned(true);
  }
  if (course_->stop) {
    *response.mutable_stop() = *course_->stop;
  } else {
    WriteMove(state, step - course_->first_step, *response.mutable_move());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Mdp>> PolicyPilot::Changed(int start, int horizon) const {
  IRD_ASSIGN_OR_RETURN(Mdp changed, ChangeGrid(*mdp_, changes_, start, horizon));
  return std::make_shared<const Mdp>(std::move(changed));
}

bool PolicyPilot::Blocked(int state) const {
  const auto change = changes_.find(state);
  return mdp_->grid()->Is(state, Grid::kBlocked) ||
         (change != changes_.end() && change->second.blocked);
}

std::optional<v1::Stop> PolicyPilot::Finished(int state, int step) const {
  if (const Grid* grid = mdp_->grid()) {
    if (Blocked(state)) {
      return MakeStop(v1::Stop::REASON_BAD_POSITION,
                      absl::StrCat(Describe(*grid, state), " is in a wall"));
    }
    if (grid->Is(state, Grid::kGoal)) {
      return MakeStop(v1::Stop::REASON_ARRIVED, "the robot is at a goal");
    }
  }
  if (step < mdp_->horizon()) return std::nullopt;
  return MakeStop(v1::Stop::REASON_EPISODE_OVER,
                  absl::StrCat("all ", mdp_->horizon(), " steps of the episode are taken"));
}

void PolicyPilot::WriteMove(int state, int step, v1::Move& move) {
  course_->policy->Probabilities(step, state, absl::MakeSpan(probabilities_));
  if (std::ranges::count_if(probabilities_, [](double chance) { return chance > 0; }) == 1) {
    move.set_action(std::ranges::max_element(probabilities_) - probabilities_.begin());
    return;
  }
  move.set_action(
      std::discrete_distribution(probabilities_.begin(), probabilities_.end())(random_));
  Assign(probabilities_, *move.mutable_action_probabilities());
}

}  // namespace ird::server
