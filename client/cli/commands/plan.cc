// ird plan: plans an episode, and prints, draws or exports the plan.
#include <iostream>

#include "client/cli/arguments/reward_flags.h"
#include "client/cli/arguments/world_argument.h"
#include "client/cli/reports/exports.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/reports/literal.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

using pictures::kIrdRobot;
using pictures::kLiteralRobot;

bool UsesPosterior(const v1::PlanRequest& request) {
  return request.has_deployment() || request.reward().has_posterior();
}

void PrintSteps(const v1::PlanResponse& plan, const formats::World& world) {
  constexpr int kMostSteps = 30;
  int last = plan.actions_size() - 1;  // The last step that differs from the one before.
  while (last > 0 && plan.states(last) == plan.states(last - 1) &&
         plan.actions(last) == plan.actions(last - 1)) {
    --last;
  }
  std::vector<std::vector<std::string>> rows = {{"step", "likeliest state", "action"}};
  for (int step = 0; step < std::min(last + 1, kMostSteps); ++step) {
    rows.push_back({absl::StrCat(step), NameOrIndex(world.state_names, plan.states(step)),
                    NameOrIndex(world.action_names, plan.actions(step))});
  }
  PrintTable(rows);
  if (last >= kMostSteps) {
    Say("and ", plan.actions_size() - kMostSteps, " more, which --json gives");
  } else if (last + 1 < plan.actions_size()) {
    Say("and the same to the end");
  }
}

class Plan : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    flags.Add("--explain", &explain_,
              "Show how the return varies over the posterior, what caution costs, and which "
              "features drive the risk");
    flags.Add("--csv FILE", &csv_, "Write the whole policy");
    AddPictureFlag(flags, "--picture", &picture_, "Draw the plan beside the literal robot's");
    AddPictureFlag(flags, "--heat-map", &heat_map_, "Draw how unsure the reward is");
    reward_.Declare(flags);
    risk_.Declare(flags, RiskFlags::Use::kPlan);
    flags.Examples({"ird plan examples/volcano.yaml --posterior outdoor --explain",
                    "ird plan yard --weights dirt=-1,grass=-3 --picture yard.png"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const v1::PlanRequest request, Request());
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(v1::PlanResponse plan, world_.Locate(client.Plan(request)));
    v1::Policy policy;  // Goes to the CSV file, and is left out of --json.
    if (plan.has_policy()) policy.Swap(plan.mutable_policy());
    plan.clear_policy();
    if (session.json()) {
      IRD_RETURN_IF_ERROR(PrintJson(plan));
    } else {
      IRD_RETURN_IF_ERROR(Print(client, request, plan, session.terminal()));
    }
    if (!csv_.empty()) {
      IRD_ASSIGN_OR_RETURN(const v1::Grid* grid, world_.LoadGrid(client));
      IRD_RETURN_IF_ERROR(SavePolicy(csv_, policy, grid != nullptr ? pictures::Width(*grid) : 0));
    }
    return picture_.empty() && heat_map_.empty() ? absl::OkStatus() : Draw(client, request, plan);
  }

  absl::StatusOr<v1::PlanRequest> Request() {
    v1::PlanRequest request;
    IRD_RETURN_IF_ERROR(world_.Fill(request));
    IRD_RETURN_IF_ERROR(reward_.Fill(request));
    if (!UsesPosterior(request) && (explain_ || !heat_map_.empty())) {
      return Invalid(explain_ ? "--explain" : "--heat-map", "needs --posterior");
    }
    risk_.Fill(request);
    request.set_explain(explain_);
    request.set_include_uncertainty(!heat_map_.empty());
    request.set_include_policy(!csv_.empty());
    request.set_compact_policy(!csv_.empty());
    return request;
  }

  static pictures::Path PathOf(const v1::PlanRequest& request, const v1::Grid& grid,
                               const v1::PlanResponse& plan) {
    return pictures::PathOfStates(UsesPosterior(request) ? kIrdRobot : kLiteralRobot, grid,
                                  plan.states());
  }

  std::string Title(const v1::Grid& grid) const {
    return world_.typed() + (grid.slip() > 0 ? ": the likeliest path" : "");
  }

  absl::Status Print(const Client& client, const v1::PlanRequest& request,
                     const v1::PlanResponse& plan, const pictures::Terminal& terminal) {
    IRD_ASSIGN_OR_RETURN(const v1::Grid* grid, world_.LoadGrid(client));
    if (grid != nullptr) {
      pictures::Panel panel{Title(*grid),
                            grid,
                            {PathOf(request, *grid, plan)},
                            nullptr,
                            AreasOf(world_.deployment())};
      if (explain_) {
        panel.paths.push_back(pictures::PathOfStates("the plan for the mean reward", *grid,
                                                     plan.explanation().mean_plan_states()));
      }
      std::cout << pictures::TerminalMaps({panel}, terminal);
    } else {
      PrintSteps(plan, world_.loaded());
    }
    Say("");
    PrintPlan(plan);
    if (explain_) {
      Say("");
      PrintExplanation(plan.explanation());
    }
    return absl::OkStatus();
  }

  absl::Status Draw(const Client& client, const v1::PlanRequest& request,
                    const v1::PlanResponse& plan) {
    IRD_ASSIGN_OR_RETURN(const v1::Grid* grid, world_.LoadGrid(client));
    if (grid == nullptr) {
      return Invalid(picture_.empty() ? "--heat-map" : "--picture", "only a grid can be drawn");
    }

    pictures::Panel panel{
        Title(*grid), grid, {PathOf(request, *grid, plan)}, nullptr, AreasOf(world_.deployment())};
    if (UsesPosterior(request)) {
      IRD_ASSIGN_OR_RETURN(const auto literal, PlanLiterally(client, request, plan));
      if (literal)
        panel.paths.push_back(pictures::PathOfStates(kLiteralRobot, *grid, literal->states()));
    }
    if (!picture_.empty()) IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture_, {panel}));
    if (heat_map_.empty()) return absl::OkStatus();
    panel.title = world_.typed() + ": how unsure the reward is";
    panel.uncertainty = &plan.uncertainty();
    return pictures::SaveMaps(heat_map_, {panel});
  }

  WorldArgument world_;
  RewardFlags reward_;
  RiskFlags risk_;
  bool explain_ = false;
  std::string csv_;
  std::string picture_;
  std::string heat_map_;
};

const Registration<Plan> kPlan("plan", "Plan an episode, warily from a posterior or literally");

}  // namespace
}  // namespace ird::cli
