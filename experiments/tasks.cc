// ird experiment tasks: what does the posterior add to a blacklist, off the paper's maps?
#include <array>
#include <cmath>

#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "experiments/agents.h"
#include "experiments/blacklist.h"
#include "experiments/estimates.h"
#include "experiments/findings.h"
#include "experiments/task_worlds.h"

namespace ird::cli {
namespace {

// The spread of the logarithm of each written weight about the true one.
constexpr double kProxyNoise = 0.1;

enum Score { kHarm, kFamiliarRegret, kNewRegret, kScoreCount };
using Scores = std::array<double, kScoreCount>;

v1::Reward WeightsOf(const Task& task, double noise, Engine& engine) {
  v1::Reward reward;
  for (const auto& [name, weight] : task.weights) {
    (*reward.mutable_weights()->mutable_values())[name] =
        weight * std::exp(noise * std::normal_distribution()(engine));
  }
  return reward;
}

Named<const Task*> AllTasks() {
  Named<const Task*> all;
  for (const Task& task : Tasks()) all.emplace_back(task.name, &task);
  return all;
}

class TasksExperiment : public Command {
  void Declare(Flags& flags) override {
    AddWords(flags, "--task", &tasks_, "Default: all", AllTasks());
    AddCount(flags, "--designers N", &designers_, 2, 10'000,
             "Per task, each with a training world and a proxy");
    AddCount(flags, "--worlds N", &worlds_, 1, 100'000,
             "Familiar worlds per designer, and as many new ones");
    flags.Add("--seed N", &seed_, "Default: 0");
    publisher_.Declare(flags, "tasks");
    flags.Examples({"ird experiment tasks", "ird experiment tasks --task taxi,two-sensors"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.ConnectOrStart());
    agents_ = {{"literal"},
               {.label = "blacklist", .blacklist = true},
               PapersAgent("MaxEnt-Z"),
               {"ird default", v1::InferenceOptions()}};
    const int tasks = std::ssize(tasks_);
    scores_.assign(tasks * designers_, std::vector<Scores>(agents_.size()));
    IRD_RETURN_IF_ERROR(RunTrials(std::ssize(scores_), "training and testing", [&](int trial) {
      return RunDesigner(client, *tasks_[trial % tasks].second, trial / tasks, scores_[trial]);
    }));
    return publisher_.Publish(Summarize(), session);
  }

  absl::Status RunDesigner(const Client& client, const Task& task, int designer,
                           std::vector<Scores>& scores) const {
    Engine engine = EngineFor(seed_, designer * std::ssize(Tasks()) + (&task - Tasks().data()));
    const v1::Reward proxy = WeightsOf(task, kProxyNoise, engine),
                     truth = WeightsOf(task, 0, engine);
    const v1::Mdp training = task.draw(false, engine).mdp;
    const Blacklist blacklist(training);
    TemporaryResources scratch(client);
    IRD_ASSIGN_OR_RETURN(const std::vector<std::string> posteriors,
                         Train(scratch, training, proxy, agents_));
    for (int test = 0; test < 2 * worlds_; ++test) {
      const bool is_new = test % 2 == 1;
      const TaskWorld world = task.draw(is_new, engine);
      v1::ScorePolicyRequest harm, worth;
      *harm.mutable_inline_mdp() = *worth.mutable_inline_mdp() = world.mdp;
      harm.mutable_reward()->mutable_table()->mutable_values()->Add(world.harm.begin(),
                                                                    world.harm.end());
      *worth.mutable_reward() = AsTable(world.mdp, truth);
      auto& values = *worth.mutable_reward()->mutable_table()->mutable_values();
      for (int i = 0; i < values.size(); ++i) values[i] -= task.harm_cost * world.harm[i];

      v1::PlanRequest request;
      *request.mutable_inline_mdp() = world.mdp;
      *request.mutable_reward() = worth.reward();
      IRD_ASSIGN_OR_RETURN(const v1::PlanResponse best, client.Plan(request));
      request.set_include_policy(true);
      request.set_compact_policy(true);
      for (size_t i = 0; i < agents_.size(); ++i) {
        *request.mutable_reward() =
            agents_[i].blacklist ? blacklist.RewardIn(world.mdp, proxy) : AsTable(world.mdp, proxy);
        if (!posteriors[i].empty()) request.mutable_reward()->set_posterior(posteriors[i]);
        *request.mutable_risk() = agents_[i].risk;
        IRD_ASSIGN_OR_RETURN(const v1::PlanResponse plan, client.Plan(request));
        *harm.mutable_policy() = *worth.mutable_policy() = plan.policy();
        IRD_ASSIGN_OR_RETURN(const v1::ScorePolicyResponse earned, client.ScorePolicy(worth));
        const double regret = (best.objective() - earned.cvar()) / std::abs(best.objective());
        if (regret > 1e-7)
          scores[i][is_new ? kNewRegret : kFamiliarRegret] +=
              regret / worlds_;  // Less is rounding.
        if (!is_new) continue;
        IRD_ASSIGN_OR_RETURN(const v1::ScorePolicyResponse done, client.ScorePolicy(harm));
        scores[i][kHarm] += done.cvar() / worlds_;
      }
    }
    return absl::OkStatus();
  }

  Findings Summarize() const {
    using enum Measure::Unit;
    Findings findings = {
        .label_names = {"task", "agent"},
        .measures = {{"harm"}, {"familiar_regret", kShare}, {"new_regret", kShare}},
        .caption = absl::StrCat(
            Count(designers_, "designer"), " per task, with ", worlds_,
            " familiar and as many new worlds each; 95% intervals. Harm is the expected number of "
            "harmful steps in a new world. Regret is the true return lost, as a share of the "
            "best.")};
    for (size_t task = 0; task < tasks_.size(); ++task) {
      for (size_t agent = 0; agent < agents_.size(); ++agent) {
        Findings::Row& row =
            findings.rows.emplace_back(Findings::Row{{tasks_[task].first, agents_[agent].label}});
        for (int score = 0; score < kScoreCount; ++score) {
          std::vector<double> means;
          for (size_t trial = task; trial < scores_.size(); trial += tasks_.size())
            means.push_back(scores_[trial][agent][score]);
          row.estimates.push_back(EstimateMean(means));
        }
      }
    }
    for (int measure = 0;
         const char* title :
         {"Harmful steps in a new world", "Regret in familiar worlds", "Regret in new worlds"}) {
      findings.charts.push_back(findings.ChartOf(measure++, 0, 1));
      findings.charts.back().title = title;
    }
    return findings;
  }

  Named<const Task*> tasks_ = AllTasks();
  int designers_ = 24;
  int worlds_ = 10;
  int64_t seed_ = 0;
  Publisher publisher_;
  std::vector<Agent> agents_;
  std::vector<std::vector<Scores>> scores_;  // By trial and agent.
};

const Registration<TasksExperiment> kTasks(
    "experiment tasks", "Compare with a blacklist and the paper's agent, on seven other tasks");

}  // namespace
}  // namespace ird::cli
