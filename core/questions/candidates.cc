#include "core/questions/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "core/compute/statistics.h"
#include "core/questions/anchor.h"

namespace ird {
namespace {

constexpr int kCandidateCount = 96;
constexpr int kMostKinds = 256;  // Of each sort that is looked at.
constexpr int kMostSamples = 1000;
constexpr int kMostProbes = 64;
constexpr int kVariedProbes = 5;

// Rewards measured from the best training state's, in typical familiar costs. The first makes the
// agent camp on the terrain. Past the last, no designer could tell one detour from another.
constexpr std::array kLevels = {0.5, -0.3, -0.6, -1.0, -1.5, -2.5, -5.0, -12.0, -40.0};

// Kinds of state that stand for the whole world.
struct Survey {
  std::vector<int> familiar;
  std::vector<int> all;
};

void AppendEvenly(const std::vector<int>& kinds, std::vector<int>& chosen) {
  const size_t stride = kinds.size() / kMostKinds + 1;
  for (size_t i = 0; i < kinds.size(); i += stride) chosen.push_back(kinds[i]);
}

Survey SurveyKinds(const FeatureTable& features, const Belief& belief) {
  const std::vector<uint8_t> fenced = belief.posterior().training()
                                          ? belief.Unfamiliar(features.rows())
                                          : std::vector<uint8_t>(features.kind_count());
  std::vector<int> familiar;
  std::vector<int> unfamiliar;
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    if (features.counts()[kind] > 0) (fenced[kind] ? unfamiliar : familiar).push_back(kind);
  }
  Survey survey;
  AppendEvenly(familiar, survey.familiar);
  survey.all = survey.familiar;
  AppendEvenly(unfamiliar, survey.all);
  // However rare a feature is, the kind that has most of it is looked at.
  const Vector counted = (features.counts().array() > 0).cast<double>();
  for (const auto& feature : features.rows().colwise()) {
    int kind = 0;
    if (feature.cwiseAbs().cwiseProduct(counted).maxCoeff(&kind) > 0) survey.all.push_back(kind);
  }
  return survey;
}

// The median distance of a familiar state's reward from the best training state's. Rationality is
// chosen to make that about 1, which serves where nothing is familiar.
double TypicalCost(const FeatureTable& features, const Belief& belief, std::vector<int> kinds) {
  const Vector mean = belief.weights().colwise().mean();
  const double best = belief.best_rewards().mean();
  const auto cost = [&](int kind) { return std::abs(features.rows().row(kind).dot(mean) - best); };
  std::erase_if(kinds, [&](int kind) { return cost(kind) < 1e-6; });
  std::ranges::sort(kinds, {}, cost);
  double left = features.counts()(kinds).sum() / 2;
  for (const int kind : kinds) {
    if ((left -= features.counts()[kind]) <= 0) return cost(kind);
  }
  return 1;
}

// A kind of state whose reward the candidates set.
struct Probe {
  Vector samples;  // Of its reward, measured from the best training state's.
  // A blend of the samples, summing to 0, that adds 1 to that reward and nothing to earlier
  // probes'.
  Vector direction;
  std::vector<double> levels;
  double rest = 0;  // Its level while others are asked about.
};

// Pivoted Gram-Schmidt on the samples: each probe is the least known kind given those before it.
std::vector<Probe> ChooseProbes(const Matrix& rewards, double typical) {
  Eigen::MatrixXd residuals = rewards.rowwise() - rewards.colwise().mean();
  std::vector<Probe> probes;
  while (std::ssize(probes) < kMostProbes) {
    int kind = 0;
    const double square = residuals.colwise().squaredNorm().maxCoeff(&kind);
    if (square <= 1e-6 * typical * typical * rewards.rows()) break;
    const Vector residual = residuals.col(kind);
    const Eigen::RowVectorXd overlaps = residual.transpose() * residuals / square;
    residuals.noalias() -= residual * overlaps;
    probes.push_back({rewards.col(kind), residual / square});
  }
  return probes;
}

void SetLevels(Probe& probe, double typical, bool site) {
  const double top = typical * kLevels[site ? 1 : 0];
  const Spread spread = SpreadOf(probe.samples);
  if (spread.stddev < typical) {
    // Known well enough for the posterior's own range to be a sensible one.
    probe.levels = {spread.low, spread.median, spread.high};
    probe.rest = spread.median;
  } else {
    for (const double level : kLevels) {
      const double reach = 3 * spread.stddev + typical;
      if (std::abs(typical * level - spread.median) < reach)
        probe.levels.push_back(typical * level);
    }
    probe.rest = std::clamp(spread.low, typical * kLevels.back(), top);
    probe.levels.push_back(probe.rest);
  }
  if (!site) return;
  for (double& level : probe.levels) level = std::min(level, top / 3);
  probe.rest = std::min(probe.rest, top / 3);
}

// The blend of the samples that puts each probe at a level, drawn at random for the first `varied`.
Vector DrawBlend(const std::vector<Probe>& probes, int varied, int samples, Random& random) {
  Vector blend = Vector::Constant(samples, 1.0 / samples);
  for (int i = 0; i < std::ssize(probes); ++i) {
    const Probe& probe = probes[i];
    const bool varies = i < varied && random.Uniform() < (i < 2 ? 0.8 : 0.5);
    const double level = varies ? probe.levels[random.Below(std::ssize(probe.levels))] : probe.rest;
    blend += (level - probe.samples.dot(blend)) * probe.direction;
  }
  return blend;
}

// Rounds each weight to what changes no state's reward by more than a hundredth of `typical`.
void Round(Vector& weights, const Vector& magnitudes, double typical, double rationality) {
  for (int feature = 0; feature < weights.size(); ++feature) {
    if (magnitudes[feature] == 0) {
      weights[feature] = 0;
      continue;
    }
    const double fine = typical / rationality / magnitudes[feature] / 50;
    const double step = rationality * std::pow(10, std::floor(std::log10(fine)));
    weights[feature] = step * std::round(weights[feature] / step) + 0.0;  // The sum mends -0.
  }
}

bool IsPriceList(const Vector& weights, const FeatureTable& features) {
  return ((features.rows() * weights).array() < 0 || features.counts().array() == 0).all();
}

}  // namespace

Matrix DrawCandidates(const Mdp& mdp, const Belief& belief, Random& random) {
  const FeatureTable& features = mdp.features();
  const Posterior& posterior = belief.posterior();
  const Survey survey = SurveyKinds(features, belief);
  const double typical = TypicalCost(features, belief, survey.familiar);

  const bool keeps_best = posterior.training() && !mdp.is_site();
  const double best = keeps_best ? posterior.training()->best_reward * posterior.rationality() : 0;
  const auto some = Eigen::seq(0, Eigen::last, (belief.weights().rows() - 1) / kMostSamples + 1);
  const Matrix weights = AnchoredWeights(belief, features, best)(some, Eigen::all);
  const Matrix rewards = Multiply(belief.weights()(some, Eigen::all),
                                  features.rows()(survey.all, Eigen::all).transpose())
                             .colwise() -
                         belief.best_rewards()(some);
  std::vector<Probe> probes = ChooseProbes(rewards, typical);
  for (Probe& probe : probes) SetLevels(probe, typical, mdp.is_site());

  const Vector magnitudes = features.Magnitudes();
  std::vector<double> kept;
  std::set<std::vector<double>> tried;
  for (int draw = 0; draw < 4 * kCandidateCount && std::ssize(tried) < kCandidateCount; ++draw) {
    // The first candidate is the cautious robot's.
    const int varied = draw == 0 ? 0 : kVariedProbes;
    Vector candidate = weights.transpose() * DrawBlend(probes, varied, weights.rows(), random);
    Round(candidate, magnitudes, typical, posterior.rationality());
    if (!tried.emplace(candidate.begin(), candidate.end()).second) continue;
    if (mdp.is_site() && !IsPriceList(candidate, features)) continue;
    kept.insert(kept.end(), candidate.begin(), candidate.end());
  }
  return Matrix::Map(kept.data(), std::ssize(kept) / weights.cols(), weights.cols());
}

}  // namespace ird
