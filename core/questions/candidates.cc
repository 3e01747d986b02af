#include "core/questions/candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "core/compute/statistics.h"
#include "core/questions/levels.h"

namespace ird {
namespace {

constexpr int kCandidateCount = 96;
constexpr int kMostProbes = 64;
constexpr int kMostVaried = 5;
// The reward, in typical costs, of ground that routes must avoid.
constexpr double kShunned = -400;

// A kind of state whose reward the candidates set.
struct Probe {
  Vector samples;  // Of its reward.
  // Coefficients on the samples, summing to 0, that add 1 to this probe's reward and nothing to the
  // rewards of earlier probes.
  Vector direction;
  Levels levels;
};

// Pivoted Gram-Schmidt on the samples: each probe is the least known kind given those before it.
std::vector<Probe> ChooseProbes(const Matrix& rewards, const RewardScale& scale) {
  Eigen::MatrixXd residuals = rewards.rowwise() - rewards.colwise().mean();
  std::vector<Probe> probes;
  while (std::ssize(probes) < kMostProbes) {
    int kind = 0;
    const double square = residuals.colwise().squaredNorm().maxCoeff(&kind);
    if (std::sqrt(square / rewards.rows()) <= 1e-3 * scale.typical_cost()) break;
    const Vector residual = residuals.col(kind);
    const Eigen::RowVectorXd overlaps = residual.transpose() * residuals / square;
    residuals.noalias() -= residual * overlaps;
    probes.push_back({rewards.col(kind), residual / square, scale.LevelsFor(rewards.col(kind))});
  }
  return probes;
}

// Returns coefficients on the samples that put each probe's reward at one of its levels. Each of
// the first `varied` probes may get a random level, and the rest get their cautious one.
Vector DrawBlend(const std::vector<Probe>& probes, int varied, int samples, Random& random) {
  Vector blend = Vector::Constant(samples, 1.0 / samples);
  for (int i = 0; i < std::ssize(probes); ++i) {
    const Levels& levels = probes[i].levels;
    const bool varies = i < varied && random.Uniform() < (i < 2 ? 0.8 : 0.5);
    const double level =
        varies ? levels.tried[random.Below(std::ssize(levels.tried))] : levels.rest;
    blend += (level - probes[i].samples.dot(blend)) * probes[i].direction;
  }
  return blend;
}

// The kind of state on which to price `feature`: of the kinds that have it, one with the fewest
// unfamiliar features, and of those, the one with the most of it. `is_unfamiliar` is 1 for each
// unfamiliar feature.
int KindToPrice(const FeatureTable& features, int feature, const Vector& is_unfamiliar) {
  int host = 0;
  std::pair<double, double> best = {HUGE_VAL, 0};
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    const auto row = features.rows().row(kind);
    if (row[feature] == 0 || features.counts()[kind] == 0) continue;
    const std::pair rank(row.cwiseSign().cwiseAbs().dot(is_unfamiliar), -std::abs(row[feature]));
    if (rank < best) host = kind;
    best = std::min(best, rank);
  }
  return host;
}

}  // namespace

Candidates DrawCandidates(const Knowledge& knowledge, Random& random) {
  const FeatureTable& features = *knowledge.features;
  const RewardScale scale(knowledge);
  std::vector<int> kinds = knowledge.familiar;
  kinds.insert(kinds.end(), knowledge.unfamiliar.begin(), knowledge.unfamiliar.end());
  const std::vector<Probe> probes = ChooseProbes(knowledge.Rewards(kinds), scale);
  // Add the constant that gives the best training state its written reward.
  Matrix weights = knowledge.weights;
  if (const std::optional<Training>& training = knowledge.belief->posterior->training();
      training && training->constant_is_free) {
    weights.rowwise() +=
        training->best_reward * ConstantWeights(features.rows()(kinds, kAll)).transpose();
  }

  Candidates candidates = {Matrix(kCandidateCount, weights.cols())};
  std::set<std::vector<double>> drawn;
  for (int draw = 0; draw < 4 * kCandidateCount && drawn.size() < kCandidateCount; ++draw) {
    // The first candidate is the cautious robot's.
    const Vector blend = DrawBlend(probes, draw == 0 ? 0 : kMostVaried, weights.rows(), random);
    const Vector candidate = scale.Round(weights.transpose() * blend);
    candidates.weights.row(std::ssize(drawn)) = candidate;
    drawn.emplace(candidate.begin(), candidate.end());
  }
  candidates.weights.conservativeResize(std::ssize(drawn), Eigen::NoChange);
  for (const auto& [name, magnitude] : features.Name(features.Magnitudes())) {
    // Leave out the features that only walls have.
    if (magnitude > 0) candidates.named.push_back(name);
  }
  return candidates;
}

std::vector<Candidates> PriceCandidates(const Knowledge& knowledge) {
  const FeatureTable& features = *knowledge.features;
  const RewardScale scale(knowledge);
  const Matrix& weights = knowledge.weights;
  const Vector mean = weights.colwise().mean();
  const Vector magnitudes = features.Magnitudes();
  Vector is_unfamiliar = Vector::Zero(mean.size());
  for (const std::string& name : knowledge.unfamiliar_features)
    is_unfamiliar[*features.Find(name)] = 1;

  std::vector<int> least_known(mean.size());
  std::iota(least_known.begin(), least_known.end(), 0);
  std::erase_if(least_known, [&](int feature) { return magnitudes[feature] == 0; });
  const Vector doubts = (weights.rowwise() - mean.transpose()).colwise().norm();
  std::ranges::stable_sort(least_known, {}, [&](int f) { return -doubts[f] * magnitudes[f]; });
  least_known.resize(std::min<size_t>(least_known.size(), kMostVaried));

  std::vector<Candidates> sets;
  for (const int feature : least_known) {
    const int kind = KindToPrice(features, feature, is_unfamiliar);
    const Vector host = features.rows().row(kind);
    Candidates& set = sets.emplace_back();
    Vector base = mean.cwiseProduct(Vector::Ones(mean.size()) - is_unfamiliar);
    for (int other = 0; other < mean.size(); ++other) {
      if (magnitudes[other] == 0) continue;
      if (is_unfamiliar[other] == 0 || host[other] != 0) {
        set.named.push_back(features.names()[other]);
      } else {  // Not part of the answer: this only keeps the routes shown off that feature.
        base[other] = kShunned * scale.typical_cost() / magnitudes[other];
      }
    }
    std::vector<double> levels = scale.LevelsFor(knowledge.Rewards({kind})).tried;
    std::ranges::sort(levels);
    set.weights.resize(std::ssize(levels), mean.size());
    for (int i = 0; i < std::ssize(levels); ++i) {
      base[feature] += (levels[i] - host.dot(base)) / host[feature];
      set.weights.row(i) = scale.Round(base);
    }
  }
  return sets;
}

}  // namespace ird
