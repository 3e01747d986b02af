#include "server/control/policy_task.h"

#include <algorithm>
#include <random>

#include "core/planning/touches.h"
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

absl::Status PolicyTask::Open() {
  IRD_ASSIGN_OR_RETURN(course_, Solve(mdp_));
  course_->state = *start();
  probabilities_.resize(mdp_.action_count());
  return absl::OkStatus();
}

absl::Status PolicyTask::Apply(const CellChanges& changes) {
  const bool priced = objective_.model || std::holds_alternative<NamedValues>(objective_.literal);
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
  IRD_ASSIGN_OR_RETURN(memory_, call_.Reserve(BytesOf(changes_) + mdp_.bytes()));
  return absl::OkStatus();
}

absl::Status PolicyTask::Steer(int state, const v1::ControlRequest& request,
                               v1::ControlResponse& response) {
  const int step = request.step();
  if (std::optional<v1::Stop> stop = Finished(state, step)) {
    *response.mutable_stop() = *std::move(stop);
    return absl::OkStatus();
  }
  IRD_ASSIGN_OR_RETURN(const bool outdated, NeedsNewCourse(state, step));
  if (outdated) {
    course_.reset();
    last_.reset();
    IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call_.AwaitReplan());
    IRD_ASSIGN_OR_RETURN(course_, Replan(state, step));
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

absl::StatusOr<bool> PolicyTask::NeedsNewCourse(int state, int step) const {
  if (!course_ || step < course_->first_step) return true;
  const Course& course = *course_;
  if (IsTrespassing(course.mdp, course.unfamiliar, state) != course.escape) return true;
  if (course.stop) return state != course.state;
  const bool as_expected =
      last_ ? state == last_->state ||
                  state == LikeliestOutcome(course.mdp, last_->state, last_->action)
            : state == course.state;
  if (as_expected) return false;
  if (course.escape) return true;  // It may be on another hazard now.
  IRD_ASSIGN_OR_RETURN(const bool holds, StillHolds(course, state, step, last_));
  return !holds;
}

absl::StatusOr<PolicyTask::Course> PolicyTask::Replan(int state, int step) const {
  Mdp rest = mdp_.From(state, mdp_.horizon() - step);
  if (!changes_.empty()) {
    IRD_ASSIGN_OR_RETURN(Site site, ChangeSite(*mdp_.site(), changes_));
    rest = Mdp(std::make_shared<Site>(std::move(site)), state, rest.horizon());
  }
  bool trespassing = IsTrespassing(rest, {}, state);
  if (!trespassing && objective_.model) {
    const FeatureTable& features = rest.features();
    const auto kinds = absl::MakeConstSpan(features.kinds())
                           .subspan(size_t{1} * state * features.stride(), features.stride());
    IRD_ASSIGN_OR_RETURN(
        const Assessment here,
        objective_.model->Assess(features.distinct().Select(kinds), call_.context()));
    trespassing = std::ranges::count(here.unfamiliar, 0) == 0;
  }
  if (!trespassing) return SolveAgain(rest, step);
  IRD_ASSIGN_OR_RETURN(Course course, Escape(rest));
  course.first_step = step;
  return course;
}

// Whatever the task, and whether or not it can still be done.
absl::StatusOr<PolicyTask::Course> PolicyTask::Escape(const Mdp& rest) const {
  IRD_ASSIGN_OR_RETURN(HeldPlan held, ComputePlan(call_, rest, objective_));
  Plan& plan = held.plan;
  Course course{rest, plan.policy, std::move(plan.unfamiliar), std::move(held.memory)};
  course.escape = true;
  const int last = LikeliestOutcome(rest, plan.path.states.back(), plan.path.actions.back());
  if (plan.fence && plan.fence->escaping && IsTrespassing(rest, course.unfamiliar, last)) {
    course.stop = StopAtFence(
        "the robot is on unfamiliar ground, with no way off it: " + plan.fence->reason.text,
        plan.fence->reason);
  }
  return course;
}

bool PolicyTask::Blocked(int state) const {
  const auto change = changes_.find(state);
  return mdp_.grid()->Is(state, Grid::kBlocked) ||
         (change != changes_.end() && change->second.blocked);
}

std::optional<v1::Stop> PolicyTask::Finished(int state, int step) const {
  if (const Grid* grid = mdp_.grid()) {
    if (Blocked(state)) {
      return MakeStop(v1::Stop::REASON_BAD_POSITION,
                      absl::StrCat(Describe(*grid, state), " is in a wall"));
    }
    if (grid->Is(state, Grid::kGoal)) {
      return MakeStop(v1::Stop::REASON_ARRIVED, "the robot is at a goal");
    }
  }
  if (step < mdp_.horizon()) return std::nullopt;
  return MakeStop(v1::Stop::REASON_EPISODE_OVER,
                  absl::StrCat("all ", mdp_.horizon(), " steps of the episode are taken"));
}

void PolicyTask::WriteMove(int state, int step, v1::Move& move) {
  course_->policy->Probabilities(step, state, absl::MakeSpan(probabilities_));
  if (std::ranges::count_if(probabilities_, [](double chance) { return chance > 0; }) == 1) {
    move.set_action(std::ranges::max_element(probabilities_) - probabilities_.begin());
  } else {
    move.set_action(
        std::discrete_distribution(probabilities_.begin(), probabilities_.end())(random_));
    Assign(probabilities_, *move.mutable_action_probabilities());
  }
  move.set_escaping(course_->escape);
  last_ = {state, move.action()};
}

}  // namespace ird::server
