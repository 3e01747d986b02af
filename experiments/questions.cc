// ird experiment questions: how fast do a simulated designer's answers remove the cost of caution?
#include <algorithm>
#include <array>

#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "client/cli/shell/temporary_resources.h"
#include "experiments/estimates.h"
#include "experiments/findings.h"
#include "experiments/trials.h"

namespace ird::cli {
namespace {

constexpr int kSide = 12;

struct Terrain {
  char symbol;
  const char* name;
  double reward;
};

// Training has the first three. The posterior knows nothing of the others' names.
constexpr std::array kTerrains = {Terrain{'.', "dirt", 0.1}, Terrain{',', "grass", -0.2},
                                  Terrain{'T', "target", 1}, Terrain{':', "gravel", 0.1},
                                  Terrain{'~', "lava", -30}};
constexpr int kKnownTerrains = 3;

v1::Weights TrueWeights(int terrains) {
  v1::Weights weights;
  for (int i = 0; i < terrains; ++i) {
    (*weights.mutable_values())[kTerrains[i].name] = kTerrains[i].reward;
  }
  return weights;
}

double TrueReturn(const google::protobuf::Map<std::string, double>& totals) {
  double sum = 0;
  for (const Terrain& terrain : kTerrains) sum += terrain.reward * totals.at(terrain.name);
  return sum;
}

// With `bands`, one of gravel and one of lava lie across the direct way, in either order. The first
// leaves a gap at the top and the second at the bottom.
v1::Mdp DrawWorld(bool bands, Engine& engine) {
  std::vector<std::string> rows(kSide, std::string(kSide, '.'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = std::bernoulli_distribution(0.3)(engine) ? ',' : '.';
  }
  if (bands) {
    std::string symbols = ":~";
    std::ranges::shuffle(symbols, engine);
    std::uniform_int_distribution<int> gap(1, 2);
    for (int y = gap(engine); y < kSide; ++y) rows[y][3] = symbols[0];
    for (int y = kSide - 1 - gap(engine); y >= 0; --y) rows[y][8] = symbols[1];
  }
  rows[kSide / 2].front() = '.';
  rows[kSide / 2].back() = 'T';

  v1::Mdp mdp;
  mdp.set_horizon(4 * kSide);
  v1::Grid& grid = *mdp.mutable_grid();
  grid.mutable_rows()->Add(rows.begin(), rows.end());
  grid.mutable_start()->set_y(kSide / 2);
  for (int i = 0; i < (bands ? std::ssize(kTerrains) : kKnownTerrains); ++i) {
    v1::Terrain& terrain = *grid.add_terrains();
    terrain.set_symbol(std::string(1, kTerrains[i].symbol));
    terrain.set_goal(kTerrains[i].symbol == 'T');
    (*terrain.mutable_features())[kTerrains[i].name] = 1;
  }
  return mdp;
}

// The designer sees only the paths, and takes the truly best, or when erring any other.
int Pick(const v1::Question& question, bool errs, Engine& engine) {
  const auto& shown = question.behaviors();
  const auto best = std::ranges::max_element(
      shown, {}, [](const v1::Behavior& behavior) { return TrueReturn(behavior.path_features()); });
  const int slip = errs ? std::uniform_int_distribution<int>(1, shown.size() - 1)(engine) : 0;
  return (best - shown.begin() + slip) % shown.size();
}

struct Arm {
  bool random = false;
  bool fallible = false;
};

constexpr std::array<Arm, 4> kArms = {{{false, false}, {true, false}, {false, true}, {true, true}}};

struct Score {
  double regret = 0;
  double lava = 0;
};

class QuestionsExperiment : public Command {
  void Declare(Flags& flags) override {
    AddCount(flags, "--designers N", &designers_, 2, 10'000, "Each with worlds of their own");
    AddCount(flags, "--questions N", &questions_, 1, 50, "For each designer");
    AddCount(flags, "--choices N", &choices_, 2, 8, "In each question");
    AddCount(flags, "--errs-once-in N", &error_period_, 1, 1'000'000,
             "How seldom the fallible designer picks a wrong choice");
    flags.Add("--seed N", &seed_, "Default: 0");
    publisher_.Declare(flags, "questions");
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.ConnectOrStart());
    scores_.assign(designers_ * kArms.size(), {});
    IRD_RETURN_IF_ERROR(RunTrials(std::ssize(scores_), "asking designers", [&](int trial) {
      return RunDesigner(client, trial / std::ssize(kArms), kArms[trial % kArms.size()],
                         scores_[trial]);
    }));
    return publisher_.Publish(Summarize(), session);
  }

  // Scores the robot before any answer and after each. A designer has the same worlds in all arms.
  absl::Status RunDesigner(const Client& client, int designer, Arm arm,
                           std::vector<Score>& scores) const {
    Engine engine = EngineFor(seed_, designer);
    TemporaryResources scratch(client);
    v1::ProxyReward written;
    *written.mutable_weights() = TrueWeights(kKnownTerrains);
    IRD_ASSIGN_OR_RETURN(const std::string training, scratch.Store(DrawWorld(false, engine)));
    IRD_ASSIGN_OR_RETURN(const std::string proxy, scratch.Store(training, written));

    v1::PlanRequest plan;
    IRD_ASSIGN_OR_RETURN(*plan.mutable_mdp(), scratch.Store(DrawWorld(true, engine)));
    *plan.mutable_reward()->mutable_weights() = TrueWeights(kTerrains.size());
    IRD_ASSIGN_OR_RETURN(const v1::PlanResponse best, client.Plan(plan));
    v1::SuggestQuestionRequest ask;
    ask.set_mdp(plan.mdp());
    ask.set_choice_count(choices_);
    ask.set_random(arm.random);
    ask.set_include_behaviors(true);
    IRD_ASSIGN_OR_RETURN(*ask.mutable_posterior(), scratch.Infer({proxy}));
    for (int answers = 0;; ++answers) {
      plan.mutable_reward()->set_posterior(ask.posterior());
      IRD_ASSIGN_OR_RETURN(const v1::PlanResponse cautious, client.Plan(plan));
      scores.push_back(
          {std::min(1.0, 1 - TrueReturn(cautious.expected_features()) / best.objective()),
           cautious.expected_features().at("lava") > 0 ? 1.0 : 0.0});
      if (answers == questions_) return absl::OkStatus();

      ask.set_seed(static_cast<int64_t>(engine()));
      IRD_ASSIGN_OR_RETURN(const v1::Question question, client.SuggestQuestion(ask));
      const bool errs = std::bernoulli_distribution(1.0 / error_period_)(engine) && arm.fallible;
      v1::AnswerRequest answer;
      answer.set_posterior(ask.posterior());
      answer.set_mdp(plan.mdp());
      *answer.mutable_pick()->mutable_choices() = question.choices();
      answer.mutable_pick()->set_index(Pick(question, errs, engine));
      IRD_ASSIGN_OR_RETURN(const v1::AnswerResponse next, scratch.Answer(answer));
      ask.set_posterior(next.posterior().name());
    }
  }

  Findings Summarize() const {
    using enum Measure::Unit;
    Findings findings = {
        .label_names = {"questions", "answers"},
        .measures = {{"regret", kShare}, {"lava", kShare}},
        .caption = absl::StrCat(
            Count(designers_, "designer"),
            "; 95% intervals. Regret is the share of the best true return that "
            "the robot loses, up to all of it, and lava the share of robots that touch it.")};
    for (size_t arm = 0; arm < kArms.size(); ++arm) {
      std::string label = kArms[arm].random ? "random" : "chosen";
      if (kArms[arm].fallible) absl::StrAppend(&label, "; 1 in ", error_period_, " wrong");
      for (int answers = 0; answers <= questions_; ++answers) {
        std::vector<double> regrets;
        std::vector<double> lava;
        for (size_t trial = arm; trial < scores_.size(); trial += kArms.size()) {
          regrets.push_back(scores_[trial][answers].regret);
          lava.push_back(scores_[trial][answers].lava);
        }

        findings.rows.push_back(
            {{label, absl::StrCat(answers)}, {EstimateMean(regrets), EstimateShare(lava, 1)}});
      }
    }
    pictures::Chart& chart = findings.charts.emplace_back(findings.ChartOf(0, 1, 0));
    chart.kind = pictures::Chart::Kind::kLines;
    chart.title = "Regret against answers given";
    chart.x_label = "answers";
    return findings;
  }

  int designers_ = 40;
  int questions_ = 6;
  int choices_ = 4;
  int error_period_ = 10;
  int64_t seed_ = 0;
  Publisher publisher_;
  std::vector<std::vector<Score>> scores_;  // By trial and number of answers.
};

const Registration<QuestionsExperiment> kQuestions(
    "experiment questions", "Plot regret against answers, for chosen and for random questions");

}  // namespace
}  // namespace ird::cli
