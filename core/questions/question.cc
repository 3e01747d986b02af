#include "core/questions/question.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "core/compute/random.h"
#include "core/inference/prices.h"
#include "core/mdp/checks.h"
#include "core/mdp/occupancy.h"
#include "core/mdp/soft_sweep.h"
#include "core/mdp/value_iteration.h"
#include "core/questions/candidates.h"
#include "core/questions/information.h"

namespace ird {
namespace {

// The designer judges the path that is shown, while the answer is evidence about a maximum-entropy
// agent. Scaling the choices up by this makes that agent keep close to the path.
constexpr double kDecisiveness = 4;
// A question with less information is not worth asking. Its pick is nearly certain, and without
// this limit the same question would keep coming back.
constexpr double kLeastBits = 0.2;

// Behaviours look alike unless some total differs by this many steps on its feature.
constexpr double kVisibleSteps = 0.5;

// The first of each group of behaviours that look alike. A pick among those would be a guess.
std::vector<int> DistinctBehaviors(const std::vector<int>& list, const Matrix& totals,
                                   const Vector& visible) {
  std::vector<int> distinct;
  for (const int candidate : list) {
    const auto alike = [&](int other) {
      return ((totals.row(candidate) - totals.row(other)).transpose().array().abs() <=
              visible.array())
          .all();
    };
    if (std::ranges::none_of(distinct, alike)) distinct.push_back(candidate);
  }
  return distinct;
}

// Keeps the candidates of `list` whose best policy, which is the one shown, collects about as much
// of each unfamiliar feature as their maximum-entropy agent does. Otherwise a designer who picks a
// path round lava could be taken to have picked an agent that sometimes crosses it. Keeps them all
// if fewer than two pass.
absl::StatusOr<std::vector<int>> KeepConsistentWithAgent(const std::vector<int>& list,
                                                         const Matrix& weights,
                                                         const Matrix& totals, const Mdp& mdp,
                                                         const Knowledge& knowledge,
                                                         const Context& context) {
  const FeatureTable& features = mdp.features();
  const std::vector<int> unfamiliar = Positions(knowledge.unfamiliar_features, features.names());
  if (unfamiliar.empty()) return list;
  const Eigen::ArrayXd step = features.Magnitudes()(unfamiliar);
  std::vector<int> kept;
  for (const int candidate : list) {
    const RewardTable reward =
        features.Tabulate(features.rows() * weights.row(candidate).transpose());
    IRD_ASSIGN_OR_RETURN(const Optimum optimum, ValueIteration(mdp, reward, context));
    IRD_ASSIGN_OR_RETURN(const Occupancy occupancy,
                         ComputeOccupancy(mdp, *optimum.policy, context));
    const Eigen::ArrayXd shown = occupancy.FeatureTotals(mdp)(unfamiliar);
    const Eigen::ArrayXd meant = totals(candidate, unfamiliar);
    if (((meant - shown).abs() <= 0.01 * step + 0.25 * shown.abs()).all())
      kept.push_back(candidate);
  }
  return kept.size() >= 2 ? kept : list;
}

// Draws with replacement only where there are too few.
std::vector<int> RandomList(int candidates, int count, Random& random) {
  std::vector<int> list(std::max(candidates, count));
  for (int i = 0; i < std::ssize(list); ++i) list[i] = i % candidates;
  for (int i = 0; i < count; ++i) std::swap(list[i], list[i + random.Below(std::ssize(list) - i)]);
  list.resize(count);
  return list;
}

// What the agents of some candidates collect, and which of them a designer could tell apart.
struct Behaviors {
  Matrix totals;
  std::vector<int> distinct;
};

absl::StatusOr<Behaviors> RunAgents(const World& world, const Candidates& candidates, double scale,
                                    const Knowledge& knowledge, const Context& context) {
  Behaviors behaviors{.distinct = std::vector<int>(candidates.weights.rows())};
  std::iota(behaviors.distinct.begin(), behaviors.distinct.end(), 0);
  if (world.is_site()) {
    behaviors.totals = DetourTotals(*world.site(), candidates.named, candidates.weights);
  } else {
    const Mdp& mdp = *world.episodes();
    IRD_ASSIGN_OR_RETURN(const SoftSweep sweep, SoftSweep::Create(mdp, mdp.features(), context));
    IRD_ASSIGN_OR_RETURN(SoftSweep::Agents agents,
                         sweep.RunAll(scale * candidates.weights, context));
    behaviors.totals = std::move(agents.totals);
    IRD_ASSIGN_OR_RETURN(behaviors.distinct,
                         KeepConsistentWithAgent(behaviors.distinct, candidates.weights,
                                                 behaviors.totals, mdp, knowledge, context));
  }
  behaviors.distinct = DistinctBehaviors(behaviors.distinct, behaviors.totals,
                                         kVisibleSteps * world.features().Magnitudes());
  return behaviors;
}

// Returns the best question from `candidates`, and its information in bits under
// Knowledge::contested_weights.
absl::StatusOr<std::pair<Question, double>> AskFrom(const Candidates& candidates,
                                                    const World& world, const Knowledge& knowledge,
                                                    const QuestionOptions& options, Random random,
                                                    const Context& context) {
  const double sharpness = knowledge.belief->posterior->pick_sharpness();
  const double scale = kDecisiveness * sharpness;
  IRD_ASSIGN_OR_RETURN(const Behaviors behaviors,
                       RunAgents(world, candidates, scale, knowledge, context));
  const Matrix totals = sharpness * behaviors.totals(behaviors.distinct, kAll);
  const Matrix contested = Multiply(totals, knowledge.contested_weights.transpose());
  std::vector<int> list = options.random || totals.rows() <= options.choice_count
                              ? RandomList(totals.rows(), options.choice_count, random)
                              : MostInformativeList(contested, options.choice_count);
  std::ranges::sort(list);
  const PickForecast forecast = ForecastPick(Multiply(totals, knowledge.weights.transpose()), list);
  const double value = ForecastPick(contested, list).bits;
  for (int& place : list) place = behaviors.distinct[place];
  return std::pair(Question{.choices = scale * candidates.weights(list, kAll),
                            .named = candidates.named,
                            .totals = behaviors.totals(list, kAll),
                            .pick_probabilities = forecast.probabilities,
                            .bits = forecast.bits,
                            .worth_asking = value >= kLeastBits,
                            .scale = scale,
                            .unfamiliar_features = knowledge.unfamiliar_features},
                   value);
}

}  // namespace

absl::Status QuestionOptions::Check() const {
  return CheckRange(choice_count, 2, kMaxChoices, "choice_count");
}

absl::StatusOr<Question> SuggestQuestion(const World& world, std::shared_ptr<const Belief> belief,
                                         const QuestionOptions& options, const Context& context) {
  IRD_RETURN_IF_ERROR(options.Check());
  if (!world.is_site()) IRD_RETURN_IF_ERROR(world.episodes().status());
  if (world.features().Magnitudes().isZero(0))
    return Invalid("mdp", "has no features to ask about");
  IRD_ASSIGN_OR_RETURN(const Knowledge knowledge,
                       Knowledge::Of(world.features(), std::move(belief), context));
  Random random(options.seed, "question");
  std::vector<Candidates> sets =
      world.is_site() ? PriceCandidates(knowledge) : std::vector{DrawCandidates(knowledge, random)};
  if (options.random) sets = {sets[random.Below(std::ssize(sets))]};
  std::pair<Question, double> best = {{}, -1};
  for (const Candidates& set : sets) {
    IRD_RETURN_IF_ERROR(context.Check());
    IRD_ASSIGN_OR_RETURN(auto asked, AskFrom(set, world, knowledge, options, random, context));
    if (asked.second > best.second) best = std::move(asked);
  }
  return std::move(best.first);
}

}  // namespace ird
