#include "core/questions/question.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "core/compute/random.h"
#include "core/mdp/checks.h"
#include "core/mdp/site.h"
#include "core/mdp/soft_sweep.h"
#include "core/planning/occupancy.h"
#include "core/planning/value_iteration.h"
#include "core/questions/anchor.h"
#include "core/questions/candidates.h"
#include "core/questions/information.h"

namespace ird {
namespace {

// The designer judges the path that is shown, while the answer is evidence about a maximum-entropy
// agent. Scaling the choices up by this makes that agent keep close to the path.
constexpr double kDecisiveness = 4;
constexpr int kMostSamples = 512;
// Below this the pick is all but foreseen, and the same question would come back for its last bits.
constexpr double kLeastBits = 0.2;

// Behaviours look alike unless some total differs by this many steps on its feature. A site's
// totals are averages over trips from everywhere, of which only some differ.
constexpr double kVisibleSteps = 0.5;
constexpr double kVisibleSiteSteps = 0.02;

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

// Those of `list` whose best policy, which is the one shown, has as much of each unfamiliar feature
// as their maximum-entropy agent. Otherwise a designer who picks a path round lava could be taken
// to have picked an agent that sometimes crosses it.
absl::StatusOr<std::vector<int>> TrueToLife(const std::vector<int>& list, const Matrix& weights,
                                            const Matrix& totals, const Mdp& mdp,
                                            const Belief& belief, const Context& context) {
  const FeatureTable& features = mdp.features();
  const std::vector<int> strange =
      Positions(UnfamiliarFeatures(features, belief), features.names());
  if (strange.empty()) return list;
  const Eigen::ArrayXd step = features.Magnitudes()(strange);
  std::vector<int> kept;
  for (const int candidate : list) {
    const RewardTable reward =
        features.Tabulate(features.rows() * weights.row(candidate).transpose());
    IRD_ASSIGN_OR_RETURN(const Optimum optimum, ValueIteration(mdp, reward, context));
    IRD_ASSIGN_OR_RETURN(const Occupancy occupancy, Occupy(mdp, *optimum.policy, context));
    const Eigen::ArrayXd shown = occupancy.FeatureTotals(mdp)(strange);
    const Eigen::ArrayXd meant = totals(candidate, strange);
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

absl::StatusOr<Matrix> AgentTotals(const Mdp& mdp, const Candidates& candidates,
                                   const Context& context) {
  CoarseSite site;
  if (mdp.is_site()) {
    IRD_ASSIGN_OR_RETURN(site, CoarsenSite(mdp, candidates.named, context));
  }
  const Mdp& training = mdp.is_site() ? *site.mdp : mdp;
  IRD_ASSIGN_OR_RETURN(
      SoftSweep::Agents agents,
      SoftSweep(training, training.features()).RunAll(kDecisiveness * candidates.weights, context));
  return std::move(agents.totals);
}

absl::StatusOr<Question> AskFrom(const Candidates& candidates, const Mdp& mdp, const Belief& belief,
                                 const QuestionOptions& options, Random& random,
                                 const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Matrix totals, AgentTotals(mdp, candidates, context));
  std::vector<int> distinct(totals.rows());
  std::iota(distinct.begin(), distinct.end(), 0);
  if (!mdp.is_site()) {
    IRD_ASSIGN_OR_RETURN(distinct,
                         TrueToLife(distinct, candidates.weights, totals, mdp, belief, context));
  }
  distinct = DistinctBehaviors(
      distinct, totals,
      (mdp.is_site() ? kVisibleSiteSteps : kVisibleSteps) * mdp.features().Magnitudes());

  const int stride = (belief.weights().rows() - 1) / kMostSamples + 1;
  // As in inference, a site's goal stands for the best training state.
  const Matrix weights =
      mdp.is_site() ? AnchoredWeights(belief, mdp.features(), 0) : belief.weights();
  const Matrix samples = weights(Eigen::seq(0, Eigen::last, stride), Eigen::all);
  const Matrix returns = Multiply(totals(distinct, Eigen::all), samples.transpose());
  std::vector<int> list = options.random || returns.rows() <= options.choice_count
                              ? RandomList(returns.rows(), options.choice_count, random)
                              : MostInformativeList(returns, options.choice_count);
  std::ranges::sort(list);
  const PickForecast forecast = ForecastPick(returns, list);
  for (int& place : list) place = distinct[place];
  return Question{.choices = kDecisiveness * candidates.weights(list, Eigen::all),
                  .named = candidates.named,
                  .totals = totals(list, Eigen::all),
                  .pick_probabilities = forecast.probabilities,
                  .bits = forecast.bits,
                  .worth_asking = forecast.bits >= kLeastBits,
                  .scale = kDecisiveness * belief.posterior().rationality()};
}

}  // namespace

absl::Status QuestionOptions::Check() const {
  return CheckRange(choice_count, 2, kMaxChoices, "choice_count");
}

absl::StatusOr<Question> SuggestQuestion(const Mdp& mdp, const Belief& belief,
                                         const QuestionOptions& options, const Context& context) {
  IRD_RETURN_IF_ERROR(options.Check());
  if (!mdp.is_site()) IRD_RETURN_IF_ERROR(mdp.CheckEpisodic());
  if (mdp.features().Magnitudes().isZero(0)) return Invalid("mdp", "has no features to ask about");
  Random random(options.seed, "question");
  std::vector<Candidates> sets = mdp.is_site()
                                     ? PriceCandidates(mdp.features(), belief)
                                     : std::vector{DrawCandidates(mdp.features(), belief, random)};
  if (options.random) sets = {sets[random.Below(std::ssize(sets))]};
  std::vector<absl::StatusOr<Question>> questions(sets.size());
  context.ParallelFor(static_cast<int>(sets.size()), [&](int i) {
    Random own = random;
    questions[i] = AskFrom(sets[i], mdp, belief, options, own, context);
  });
  Question best = {.bits = -1};
  for (absl::StatusOr<Question>& result : questions) {
    IRD_ASSIGN_OR_RETURN(Question question, std::move(result));
    if (question.bits > best.bits) best = std::move(question);
  }
  return best;
}

}  // namespace ird
