// ird target: a policy whose expected total meets a target.
#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/arguments/world_argument.h"
#include "client/cli/reports/exports.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"

namespace ird::cli {
namespace {

using Names = std::vector<std::string>;

const Names kMoveNames = {"up",      "down",     "left",      "right",
                          "up-left", "up-right", "down-left", "down-right"};

std::string Total(double total) { return absl::StrFormat("%.9g", total); }

absl::StatusOr<int> FindAction(const Names& names, const std::string& typed) {
  const auto named = std::ranges::find(names, typed);
  if (named != names.end()) return named - names.begin();
  if (int action = 0; ParseValue(typed, &action).ok()) return action;
  return Invalid("--default-action", "\"", typed, "\" is not an action; give its number",
                 names.empty() ? "" : " or one of " + Listed(names));
}

void PrintFinalStates(const v1::PlanToTargetResponse& reply, const Names& states, int width) {
  std::vector<Names> rows = {{"final state", "probability"}};
  for (const v1::FinalState& last : reply.final_states()) {
    rows.push_back({width > 0
                        ? absl::StrFormat("(%d, %d)", last.state() % width, last.state() / width)
                        : NameOrIndex(states, last.state()),
                    Percent(last.probability())});
  }
  Say("");
  PrintTable(rows);
}

void PrintOutcomes(const v1::PlanToTargetResponse& reply, const Names& actions) {
  Paragraph("The expected total is ", Total(reply.expected_total()),
            ", with a standard deviation of ", Number(reply.total_stddev()),
            ". Policies can reach ", Total(reply.lowest_total()), " to ",
            Total(reply.highest_total()), ".");
  if (reply.has_posterior_total()) {
    Say("Under 90% of the posterior's samples it is from ", Number(reply.posterior_total().low()),
        " to ", Number(reply.posterior_total().high()), ".");
  }
  if (reply.has_expected_departures()) {
    Say("Expected departures from the default action: ", Number(reply.expected_departures()), ".");
  }
  PrintFence(reply.fence());
  if (reply.sampled()) Say("The learner has too many outcomes to follow, so these are estimates.");

  std::vector<Names> rows = {{"action", "times an episode"}};
  for (int action = 0; action < reply.expected_actions_size(); ++action) {
    rows.push_back({NameOrIndex(actions, action), Number(reply.expected_actions(action))});
  }
  Say("");
  PrintTable(rows);
  rows = {{"feature", "expected total"}};
  for (const auto& [name, total] : std::map<std::string, double>(reply.expected_features().begin(),
                                                                 reply.expected_features().end())) {
    rows.push_back({name, Number(total)});
  }
  Say("");
  PrintTable(rows);
}

class Target : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    flags.Add("--total N", &total_, "The target for the expected total of the reward").Required();
    flags.Add("--default-action ACTION", &default_action_,
              "What doing nothing is, by name or number: depart from it as seldom as possible. "
              "Default: none, and the policy has the most entropy");
    flags.Add("--final-states", &final_states_, "List where episodes end");
    const Flag csv = flags.Add("--csv FILE", &csv_, "Write the policy");
    reward_.Declare(flags);
    risk_.Declare(flags, RiskFlags::Use::kTarget);

    Flags learn = flags.Under("Q-learning, instead of an exact plan");
    const Flag learner =
        learn
            .Choose<v1::Learning::Method>(
                "--learner", &method_, "Aim the expected total, or each episode's, at the target",
                {{"indifferent", v1::Learning::METHOD_INDIFFERENT},
                 {"ordinary", v1::Learning::METHOD_ORDINARY}})
            .Excludes(csv);
    learn.Add("--episodes N", &episodes_, "Default: 10000").Needs(learner);
    learn.Add("--learning-rate R", &learning_rate_, "Default: 0.1").Needs(learner);
    learn.Add("--exploration P", &exploration_, "The chance of a random action. Default: 0.2")
        .Needs(learner);
    learn.Add("--seed N", &seed_, "Default: 0").Needs(learner);
    flags.Examples(
        {"ird target examples/deliveries.yaml --weights deliveries=1 --total 8 "
         "--default-action carry_on"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(v1::PlanToTargetRequest request, Request());
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Grid* grid, world_.LoadGrid(client));
    const int width = grid == nullptr || grid->rows().empty() ? 0 : std::ssize(grid->rows(0));
    const Names actions = width > 0 ? kMoveNames : world_.loaded().action_names;
    if (!default_action_.empty()) {
      IRD_ASSIGN_OR_RETURN(const int action, FindAction(actions, default_action_));
      request.set_default_action(action);
    }
    IRD_ASSIGN_OR_RETURN(auto reply, world_.Locate(client.PlanToTarget(request)));
    if (!csv_.empty()) IRD_RETURN_IF_ERROR(SavePolicy(csv_, reply.policy(), width));
    reply.clear_policy();
    if (session.json()) return PrintJson(reply);
    PrintOutcomes(reply, actions);
    if (final_states_) PrintFinalStates(reply, world_.loaded().state_names, width);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::PlanToTargetRequest> Request() {
    v1::PlanToTargetRequest request;
    IRD_RETURN_IF_ERROR(world_.Fill(request));
    IRD_RETURN_IF_ERROR(reward_.Fill(request));
    risk_.Fill(request);
    request.set_target(total_);
    request.set_include_policy(!csv_.empty());
    request.set_include_final_states(final_states_);
    if (method_) {
      v1::Learning& learning = *request.mutable_learning();
      learning.set_method(*method_);
      learning.set_seed(seed_);
      if (episodes_) learning.set_episode_count(*episodes_);
      if (learning_rate_) learning.set_learning_rate(*learning_rate_);
      if (exploration_) learning.set_exploration(*exploration_);
    }
    return request;
  }

  WorldArgument world_;
  RewardFlags reward_;
  RiskFlags risk_;
  double total_ = 0;
  std::string default_action_;
  bool final_states_ = false;
  std::string csv_;
  std::optional<v1::Learning::Method> method_;
  std::optional<int> episodes_;
  std::optional<double> learning_rate_;
  std::optional<double> exploration_;
  int64_t seed_ = 0;
};

const Registration<Target> kTarget("target", "Meet a target in expectation, whatever the variance");

}  // namespace
}  // namespace ird::cli
