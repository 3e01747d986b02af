#include "core/questions/knowledge.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/status.h"
#include "core/risk/answers.h"

namespace ird {
namespace {

constexpr int kMostKinds = 256;  // Of the familiar kinds, and again of the unfamiliar ones.
constexpr int kMostSamples = 1000;
constexpr int kContestedSamples = 512;
constexpr int kMostContestedKinds = 8;
// If at least this share of the samples doubt a kind, they need no oversampling.
constexpr double kRareDoubt = 0.2;

std::vector<int> Thinned(const std::vector<int>& items, size_t most) {
  std::vector<int> some;
  for (size_t i = 0; i < items.size(); i += (items.size() - 1) / most + 1) some.push_back(items[i]);
  return some;
}

// Sample by feature. A feature that the posterior lacks has the prior's draws at its largest value.
absl::StatusOr<Matrix> AllWeights(const FeatureTable& features, const RewardModel& model,
                                  const Context& context) {
  const Posterior& posterior = *model.belief()->posterior;
  const std::vector<int> positions = Positions(features.names(), posterior.names());
  const Vector magnitudes = features.Magnitudes();
  FeatureRows one{features.names(), magnitudes.transpose(), {Role::kGround}};
  IRD_ASSIGN_OR_RETURN(const SampleRewards drawn, model.BySample(one, context));
  const std::vector<int> columns = Positions(features.names(), drawn.names);
  Matrix weights = Matrix::Zero(posterior.weights().rows(), features.feature_count());
  for (int f = 0; f < features.feature_count(); ++f) {
    if (positions[f] >= 0) {
      weights.col(f) = posterior.weights().col(positions[f]);
    } else if (columns[f] >= 0) {
      weights.col(f) = drawn.weights.col(columns[f]) / magnitudes[f];
    }
  }
  return weights;
}

std::vector<int> ContestedSamples(const Knowledge& knowledge) {
  const Posterior& posterior = *knowledge.belief->posterior;
  const FeatureTable& features = *knowledge.features;
  const int count = static_cast<int>(posterior.weights().rows());
  const std::vector<int> positions = Positions(features.names(), posterior.names());
  std::vector<int> doubting;
  for (const int kind : Thinned(knowledge.unfamiliar, kMostContestedKinds)) {
    if (posterior.spread_before_picks().size() == 0) break;
    const Matrix row =
        Widen(features.rows().row(kind), positions, static_cast<int>(posterior.names().size()));
    const std::vector<int> samples = DoubtingSamples(posterior, row.transpose());
    if (samples.size() < kRareDoubt * count)
      doubting.insert(doubting.end(), samples.begin(), samples.end());
  }
  const int extra = doubting.empty() ? 0 : kContestedSamples / 2,
            plain = std::min(count, kContestedSamples - extra);
  std::vector<int> samples;
  samples.reserve(plain + extra);
  for (int64_t i = 0; i < plain; ++i) samples.push_back(i * count / plain);
  for (int64_t i = 0; i < extra; ++i) samples.push_back(doubting[i * doubting.size() / extra]);
  return samples;
}

}  // namespace

absl::StatusOr<Knowledge> Knowledge::Of(const FeatureTable& features,
                                        std::shared_ptr<const Belief> belief,
                                        const Context& context) {
  const Risk risk = {
      .alpha = 0, .baseline = Baseline::kBestState, .fence = belief->fence.has_value()};
  IRD_ASSIGN_OR_RETURN(const RewardModel model, RewardModel::Create(belief, risk, context));
  IRD_ASSIGN_OR_RETURN(const Assessment assessment, model.Assess(features.distinct(), context));
  std::vector<int> familiar, unfamiliar;
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    if (features.counts()[kind] > 0)
      (assessment.unfamiliar[kind] != 0 ? unfamiliar : familiar).push_back(kind);
  }
  Knowledge knowledge{.features = &features,
                      .belief = std::move(belief),
                      .familiar = Thinned(familiar, kMostKinds),
                      .unfamiliar = Thinned(unfamiliar, kMostKinds)};
  // Include the unfamiliar kind with the most of each feature, so that no rare feature is missed.
  for (int f = 0; unfamiliar.size() > kMostKinds && f < features.feature_count(); ++f) {
    IRD_RETURN_IF_ERROR(context.Check());
    knowledge.unfamiliar.push_back(std::ranges::max(
        unfamiliar, {}, [&](int kind) { return std::abs(features.rows()(kind, f)); }));
  }
  std::set<std::string> blamed;
  for (const int kind : knowledge.unfamiliar) {
    IRD_RETURN_IF_ERROR(context.Check());
    for (std::string& name : model.Why(features.distinct(), kind).features) {
      if (features.Find(name)) blamed.insert(std::move(name));
    }
  }
  knowledge.unfamiliar_features.assign(blamed.begin(), blamed.end());

  IRD_ASSIGN_OR_RETURN(const Matrix weights, AllWeights(features, model, context));
  IRD_ASSIGN_OR_RETURN(const Vector best,
                       knowledge.belief->posterior->Offsets(Baseline::kBestState, context));
  const auto some = Eigen::seq(0, Eigen::last, (weights.rows() - 1) / kMostSamples + 1);
  knowledge.weights = weights(some, kAll);
  knowledge.best_rewards = best(some);
  knowledge.contested_weights = weights(ContestedSamples(knowledge), kAll);
  return knowledge;
}

Matrix Knowledge::Rewards(const std::vector<int>& kinds) const {
  return Multiply(weights, features->rows()(kinds, kAll).transpose()).colwise() - best_rewards;
}

}  // namespace ird
