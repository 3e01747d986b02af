#include "server/control/policy_task.h"

#include <algorithm>
#include <random>

#include "core/mdp/geometry.h"
#include "core/planning/touches.h"
#include "server/convert/reward.h"
#include "server/planners/trip_analysis.h"

namespace ird::server {
namespace {

// In transitions times steps; some milliseconds of work. Longer plans queue with the openings, so
// that they do not hold up the replanning of routes.
constexpr int64_t kMostQuickWork = 30'000'000;

}  // namespace

absl::Status PolicyTask::Open(Call& call) {
  IRD_ASSIGN_OR_RETURN(course_, Solve(mdp(), call.context()));
  course_->state = start()->state;
  QueueAnalysis(call);
  probabilities_.resize(mdp().action_count());
  return absl::OkStatus();
}

absl::Status PolicyTask::Apply(const CellChanges& changes, const Context& /*context*/) {
  for (const auto& [state, change] : changes) {
    const auto known = changes_.find(state);
    if (change == (known != changes_.end() ? known->second : CellChange())) continue;
    course_.reset();
    if (change == CellChange()) {
      changes_.erase(known);
    } else {
      changes_[state] = change;
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> PolicyTask::Steer(Call& call, const Place& place,
                                       const v1::ControlRequest& request,
                                       v1::RememberedTrip& /*trip*/,
                                       v1::ControlResponse& response) {
  const int state = place.state, step = request.step();
  if (std::optional<v1::Stop> stop = Finished(state, step)) {
    *response.mutable_stop() = *std::move(stop);
    return false;
  }
  IRD_ASSIGN_OR_RETURN(const bool outdated, NeedsNewCourse(state, step, call.context()));
  if (outdated) {
    course_.reset();
    last_.reset();
    const bool quick = mdp().transition_count() * mdp().horizon() <= kMostQuickWork;
    if (!call.has_turn())
      IRD_RETURN_IF_ERROR(call.Enter(quick ? call.backend().replans : call.backend().openings));
    IRD_RETURN_IF_ERROR(call.context().Check());
    IRD_ASSIGN_OR_RETURN(course_, Replan(state, step, call.context()));
    course_->state = state;
    QueueAnalysis(call);
    response.set_replanned(true);
  }
  if (course_->stop) {
    *response.mutable_stop() = *course_->stop;
  } else {
    WriteMove(state, step - course_->first_step, *response.mutable_move());
  }
  return false;
}

absl::StatusOr<bool> PolicyTask::NeedsNewCourse(int state, int step, const Context& context) const {
  if (!course_ || step < course_->first_step) return true;
  const Course& course = *course_;
  if (IsTrespassing(course.mdp, course.unfamiliar, state) != course.escape) return true;
  if (course.stop) return state != course.state;
  const bool as_expected =
      last_ ? state == last_->state ||
                  state == LikeliestOutcome(course.mdp, last_->state, last_->action)
            : state == course.state;
  if (as_expected) return false;
  if (course.escape) return true;  // The robot may be on another hazard now.
  IRD_ASSIGN_OR_RETURN(const bool holds, StillHolds(course, state, step, last_, context));
  return !holds;
}

absl::StatusOr<PolicyTask::Course> PolicyTask::Replan(int state, int step,
                                                      const Context& context) const {
  Mdp rest = mdp().From(state, mdp().horizon() - step);
  if (!changes_.empty()) {
    IRD_RETURN_IF_ERROR(
        context.MakeRoom(8 * int64_t{rest.state_count()} + rest.features().distinct().bytes()));
    IRD_ASSIGN_OR_RETURN(Site site, ChangeSite(*mdp().site(), changes_));
    rest = rest.On(std::move(site));
  }
  bool trespassing = IsTrespassing(rest, {}, state);
  if (!trespassing && episode_.model) {
    const FeatureTable& features = rest.features();
    const auto kinds = absl::MakeConstSpan(features.kinds())
                           .subspan(size_t{1} * state * features.stride(), features.stride());
    IRD_ASSIGN_OR_RETURN(const Assessment here,
                         episode_.model->Assess(features.distinct().Select(kinds), context));
    trespassing = std::ranges::count(here.unfamiliar, 0) == 0;
  }
  if (!trespassing) return SolveAgain(rest, step, context);
  IRD_ASSIGN_OR_RETURN(Course course, Escape(rest, context));
  course.first_step = step;
  return course;
}

// Plans a way off keep-out or unfamiliar ground, for a plan or a target alike, and even if the task
// can no longer be done.
absl::StatusOr<PolicyTask::Course> PolicyTask::Escape(const Mdp& rest,
                                                      const Context& context) const {
  IRD_ASSIGN_OR_RETURN(Plan plan, episode_.Solve(rest, context));
  Course course{rest, plan.policy, std::move(plan.unfamiliar)};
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
  return mdp().grid()->Is(state, Grid::kBlocked) ||
         (change != changes_.end() && change->second.blocked);
}

std::optional<v1::Stop> PolicyTask::Finished(int state, int step) const {
  if (grid() != nullptr && Blocked(state)) {
    return MakeStop(v1::Stop::REASON_BAD_POSITION,
                    absl::StrCat(Describe(*grid(), state), " is in a wall"));
  }
  if (mdp().is_goal(state)) return MakeStop(v1::Stop::REASON_ARRIVED, "the robot is at a goal");
  if (mdp().is_terminal(state))
    return MakeStop(v1::Stop::REASON_EPISODE_OVER, "the robot is in a terminal state");
  if (step < mdp().horizon()) return std::nullopt;
  return MakeStop(v1::Stop::REASON_EPISODE_OVER,
                  absl::StrCat("all ", mdp().horizon(), " steps of the episode are taken"));
}

void PolicyTask::QueueAnalysis(Call& call) const {
  const Course& course = *course_;
  if (setting().deployed == nullptr || std::ranges::count(course.unfamiliar, 1) == 0) return;
  if (course.stop && course.stop->reason() == v1::Stop::REASON_UNFAMILIAR) {
    QueueEpisodeAnalysis(call, setting(), episode_, course.mdp, std::nullopt);
  } else if (!course.stop && !course.escape && course.is_best) {
    QueueEpisodeAnalysis(call, setting(), episode_, course.mdp,
                         LikeliestPath(course.mdp, *course.policy));
  }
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
