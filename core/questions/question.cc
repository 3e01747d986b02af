#include "core/questions/question.h"

#include <algorithm>
#include <set>

#include "base/status.h"
#include "core/compute/random.h"
#include "core/mdp/checks.h"
#include "core/mdp/site.h"
#include "core/mdp/soft_sweep.h"
#include "core/questions/candidates.h"
#include "core/questions/information.h"

namespace ird {
namespace {

// The designer judges the path that is shown, while the answer is evidence about a maximum-entropy
// agent. Scaling the choices up by this makes that agent keep close to the path.
constexpr double kDecisiveness = 4;
constexpr int kMostSamples = 512;
constexpr double kLeastBits = 0.1;

// Behaviours look alike unless some total differs by this many steps on its feature. A site's
// totals are averages over trips from everywhere, of which only some differ.
constexpr double kVisibleSteps = 0.5;
constexpr double kVisibleSiteSteps = 0.02;

// The first of each group of behaviours that look alike. A pick among those would be a guess.
std::vector<int> DistinctBehaviors(const Matrix& totals, const Vector& visible) {
  std::vector<int> distinct;
  for (int candidate = 0; candidate < totals.rows(); ++candidate) {
    const auto alike = [&](int other) {
      return ((totals.row(candidate) - totals.row(other)).transpose().array().abs() <=
              visible.array())
          .all();
    };
    if (std::ranges::none_of(distinct, alike)) distinct.push_back(candidate);
  }
  return distinct;
}

// Draws with replacement only where there are too few.
std::vector<int> RandomList(int candidates, int count, Random& random) {
  std::vector<int> list(std::max(candidates, count));
  for (int i = 0; i < std::ssize(list); ++i) list[i] = i % candidates;
  for (int i = 0; i < count; ++i) std::swap(list[i], list[i + random.Below(std::ssize(list) - i)]);
  list.resize(count);
  return list;
}

absl::StatusOr<Matrix> AgentTotals(const Mdp& mdp, const Matrix& weights, const Context& context) {
  CoarseSite site;
  if (mdp.is_site()) {
    IRD_ASSIGN_OR_RETURN(site, CoarsenSite(mdp, mdp.features().names(), context));
  }
  const Mdp& training = mdp.is_site() ? *site.mdp : mdp;
  IRD_ASSIGN_OR_RETURN(SoftSweep::Agents agents,
                       SoftSweep(training, training.features()).RunAll(weights, context));
  return std::move(agents.totals);
}

}  // namespace

absl::Status QuestionOptions::Check() const {
  return CheckRange(choice_count, 2, kMaxChoices, "choice_count");
}

absl::StatusOr<Question> SuggestQuestion(const Mdp& mdp, const Belief& belief,
                                         const QuestionOptions& options, const Context& context) {
  IRD_RETURN_IF_ERROR(options.Check());
  if (!mdp.is_site()) IRD_RETURN_IF_ERROR(mdp.CheckEpisodic());
  if (mdp.features().feature_count() == 0) return Invalid("mdp", "has no features to ask about");
  Random random(options.seed, "question");
  const Matrix candidates = kDecisiveness * DrawCandidates(mdp, belief, random);
  if (candidates.rows() == 0) {
    return absl::FailedPreconditionError(
        "no likely price list makes every cell of this site cost something; give each open terrain "
        "a feature");
  }
  IRD_ASSIGN_OR_RETURN(const Matrix totals, AgentTotals(mdp, candidates, context));
  const std::vector<int> distinct = DistinctBehaviors(
      totals, (mdp.is_site() ? kVisibleSiteSteps : kVisibleSteps) * mdp.features().Magnitudes());

  const int stride = (belief.weights().rows() - 1) / kMostSamples + 1;
  const Matrix samples = belief.weights()(Eigen::seq(0, Eigen::last, stride), Eigen::all);
  const Matrix returns = Multiply(totals(distinct, Eigen::all), samples.transpose());
  std::vector<int> list = options.random || returns.rows() <= options.choice_count
                              ? RandomList(returns.rows(), options.choice_count, random)
                              : MostInformativeList(returns, options.choice_count);
  std::ranges::sort(list);
  const PickForecast forecast = ForecastPick(returns, list);
  for (int& place : list) place = distinct[place];
  return Question{.choices = candidates(list, Eigen::all),
                  .totals = totals(list, Eigen::all),
                  .pick_probabilities = forecast.probabilities,
                  .bits = forecast.bits,
                  .worth_asking = forecast.bits >= kLeastBits,
                  .scale = kDecisiveness * belief.posterior().rationality()};
}

std::vector<std::string> UnfamiliarFeatures(const FeatureTable& features, const Belief& belief) {
  if (!belief.posterior().training()) return {};
  const std::vector<uint8_t> unfamiliar = belief.Unfamiliar(features.rows());
  std::set<std::string> names;
  // Kinds that have the same features, in other amounts, are blamed once.
  std::set<std::vector<bool>> blamed;
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    if (!unfamiliar[kind] || features.counts()[kind] == 0) continue;
    const Vector row = features.rows().row(kind);
    if (!blamed.emplace(row.begin(), row.end()).second) continue;
    for (std::string& name : belief.Blame(row)) names.insert(std::move(name));
  }
  return {names.begin(), names.end()};
}

}  // namespace ird
