#include "core/inference/infer.h"

#include <atomic>
#include <cmath>
#include <numbers>

#include "core/compute/statistics.h"
#include "core/inference/density.h"
#include "core/inference/diagnostics.h"
#include "gmock/gmock.h"
#include "tests/core/worlds.h"

namespace ird::test {
namespace {

using LogDensity = std::function<double(const Vector&)>;
using testing::HasSubstr;

// Against quadrature over a box that holds nearly all the mass.
void ExpectMoments(const Matrix& samples, const LogDensity& log_density, const Vector& low,
                   const Vector& high, int side = 31) {
  Matrix points(side * side, 2);
  Eigen::ArrayXd mass(side * side);
  for (int i = 0; i < side * side; ++i) {
    const int column = i % side, row = i / side;
    points.row(i) = low + (high - low).cwiseProduct(Vector{{1.0 * column, 1.0 * row}}) / (side - 1);
    mass[i] = log_density(points.row(i));
  }
  mass = (mass - mass.maxCoeff()).exp();
  mass /= mass.sum();
  for (int f = 0; f < 2; ++f) {
    const double mean = (mass * points.col(f).array()).sum();
    const double stddev = std::sqrt((mass * (points.col(f).array() - mean).square()).sum());
    const Spread spread = SpreadOf(samples.col(f));
    EXPECT_NEAR(spread.mean, mean, 0.06 * stddev) << "feature " << f;
    EXPECT_NEAR(spread.stddev, stddev, 0.05 * stddev) << "feature " << f;
  }
}

class TwoWeights : public testing::Test {
 protected:
  static constexpr double kBeta = 0.7;

  static Vector Totals(const SharedMdp& world, const NamedValues& weights) {
    return TextbookSoftAgent(*world, Unwrap(world->features().Align(weights, ""))).totals;
  }

  static double MaxEnt(const SharedMdp& world, const Vector& observed, const Vector& w) {
    return kBeta * (w.dot(observed) - TextbookSoftAgent(*world, w).log_partition);
  }

  void ExpectPosterior(const Observations& observations, const LogDensity& log_likelihood) const {
    const Vector mean{{0.2, -0.1}}, stddev{{0.8, 1}};
    ExpectMoments(
        Unwrap(InferFrom(observations, options_, {})).samples.weights,
        [&](const Vector& w) {
          return log_likelihood(w) - 0.5 * (w - mean).cwiseQuotient(stddev).squaredNorm();
        },
        mean - 4.5 * stddev, mean + 4.5 * stddev);
  }

  // The sum of exp(β w·(φ - φ̃)) over the proxy and the others.
  double SumOverList(const Vector& w) const {
    double sum = 1;
    for (const Vector& totals : other_totals_) sum += std::exp(kBeta * w.dot(totals - observed_));
    return sum;
  }

  SharedMdp world_ = RandomTabular(3, {});
  NamedValues proxy_ = {{"f0", 0.8}, {"f1", -0.5}};
  std::vector<NamedValues> others_ = {
      {{"f0", -1}}, {{"f0", 0}, {"f1", 1}}, {{"f0", 1}, {"f1", 0.5}}};
  Vector observed_ = Totals(world_, proxy_);
  std::vector<Vector> other_totals_ = {Totals(world_, others_[0]), Totals(world_, others_[1]),
                                       Totals(world_, others_[2])};
  InferenceOptions options_{.beta = kBeta,
                            .prior_mean = {{"f0", 0.2}, {"f1", -0.1}},
                            .prior_stddev = {{"f0", 0.8}, {"f1", 1}},
                            .sample_count = 12'000};
};

TEST_F(TwoWeights, MaxEntZFromTwoWorldsEqualsQuadrature) {
  const SharedMdp second = RandomTabular(4, {});
  const Vector second_observed = Totals(second, others_[1]);
  ExpectPosterior({Observed(world_, {proxy_, 1}), Observed(second, {others_[1], 1})},
                  [&](const Vector& w) {
                    return MaxEnt(world_, observed_, w) + MaxEnt(second, second_observed, w);
                  });
}

TEST_F(TwoWeights, SampleZEqualsQuadrature) {
  options_.normalizer = Normalizer::kSample;
  options_.alternative_proxies = others_;
  ExpectPosterior({Observed(world_, {proxy_, 1})}, [&](const Vector& w) {
    const Vector own = TextbookSoftAgent(*world_, w).totals;
    return -std::log(SumOverList(w) + std::exp(kBeta * w.dot(own - observed_)));
  });
}

TEST_F(TwoWeights, AChoiceEqualsQuadrature) {
  ExpectPosterior({Observed(world_, {proxy_, 1, Choice{others_, kBeta}})},
                  [&](const Vector& w) { return -std::log(SumOverList(w)); });
}

TEST_F(TwoWeights, AChoiceThatMayBeASlipEqualsQuadrature) {
  ExpectPosterior(
      {Observed(world_, {proxy_, 1}), Observed(world_, {proxy_, 1, Choice{others_, kBeta, 0.4}})},
      [&](const Vector& w) {
        return MaxEnt(world_, observed_, w) + std::log(0.6 / SumOverList(w) + 0.4 / 4);
      });
}

TEST_F(TwoWeights, ChoicesAloneNeedACompletePrior) {
  options_.prior_stddev.erase("f1");
  EXPECT_THAT(
      InferFrom({Observed(world_, {proxy_, 1, Choice{others_}})}, options_, {}).status().message(),
      HasSubstr("options.prior.stddev: \"f1\" is missing"));
}

TEST_F(TwoWeights, OneSeedGivesTheSameSamplesOnAnyNumberOfThreads) {
  const Observations observations = {Observed(world_, {proxy_})};
  ThreadPool pool(3);
  const Matrix alone = Unwrap(InferFrom(observations, options_, {})).samples.weights;
  std::vector<Progress> reports;
  const auto record = [&](const Progress& report) { reports.push_back(report); };
  EXPECT_TRUE(alone ==
              Unwrap(InferFrom(observations, options_, {.pool = &pool}, record)).samples.weights);
  EXPECT_EQ(reports.front().phase, Progress::Phase::kFindingMode);
  EXPECT_EQ(reports.back().phase, Progress::Phase::kSampling);
  options_.seed = 1;
  EXPECT_NE(alone(0, 0), Unwrap(InferFrom(observations, options_, {})).samples.weights(0, 0));
}

TEST_F(TwoWeights, StopsWhenInterrupted) {
  for (const int allowed : {0, 3, 30, 300}) {
    std::atomic<int> polls = 0;
    const Context context{.interrupt = [&] {
      return ++polls > allowed ? absl::DeadlineExceededError("") : absl::OkStatus();
    }};
    EXPECT_TRUE(absl::IsDeadlineExceeded(
        InferFrom({Observed(world_, {proxy_})}, options_, context).status()));
    EXPECT_LT(polls, allowed + 20);
  }
}

TEST(Infer, FailsWithAdviceWhenRoundingDrownsTheDensity) {
  const absl::Status status =
      InferFrom({Observed(Drawn({".g", ".."}, 2), {NamedValues{{"dirt", 1}, {"grass", 0}}})},
                {.beta = 1e40}, {})
          .status();
  EXPECT_TRUE(absl::IsFailedPrecondition(status)) << status;
  EXPECT_THAT(status.message(), HasSubstr("prior"));
}

// The paper's Proposition 1, for both normalisers: the log density changes by nothing at all.
TEST_F(TwoWeights, AddingAConstantToAllFeaturesLeavesThePosteriorUnchanged) {
  Random random(1, "points");
  const LaneMatrix points = RandomNormal(random, 2, kLanes);
  const Prior prior{{Vector::Zero(2), Matrix::Identity(2, 2)}, {{0, 1}}};
  for (const Normalizer normalizer : {Normalizer::kMaxEnt, Normalizer::kSample}) {
    const auto log_density = [&](double shift) {
      const SharedMdp world = RandomTabular(3, {.shift = shift});
      LaneMatrix gradient;
      return Unwrap(Density::Create(Unwrap(GatherEvidence({Observed(world, {proxy_})})), prior,
                                    {.normalizer = normalizer}, {}))
          .Evaluate(points, {}, gradient);
    };
    EXPECT_LT((log_density(0) - log_density(17)).abs().maxCoeff(), 1e-9);
  }
}

// Mud that the agent never touches could be any amount worse. Its wall is 300 times thinner than
// the prior is wide.
TEST(Infer, GetsAOneSidedPosteriorRight) {
  GridSpec spec = DrawnSpec({".m", ".T"}, 4);
  for (TerrainSpec& terrain : spec.terrains) {
    if (terrain.goal) terrain.features.clear();
  }
  const SharedMdp world = Build(spec);
  const Vector observed = TextbookSoftAgent(*world, Vector{{-1, -50}}).totals;
  const InferenceOptions options{.prior_stddev = {{"dirt", 5}, {"mud", 300}},
                                 .sample_count = 12'000};
  const auto proxy = Observed(world, {NamedValues{{"dirt", -1}, {"mud", -50}}, 1});
  // The box starts half a cell from the wall, where the midpoint rule is exact for a step.
  ExpectMoments(
      Unwrap(InferFrom({proxy}, options, {})).samples.weights,
      [&](const Vector& w) {
        return 30 * (w.dot(observed) - TextbookSoftAgent(*world, w).log_partition) -
               0.5 * w.cwiseQuotient(Vector{{5, 300}}).squaredNorm();
      },
      Vector{{-2.5, -1410}}, Vector{{0.5, -24}}, 35);
}

// The answer says only that lava is worse than the target, which leaves half of its wide prior. The
// mode lies on the wall, where the curvature suggests a far narrower posterior.
TEST(Infer, FindsTheOpenSideOfASharpAnswer) {
  const SharedMdp world = Drawn({"LT", ".."}, 200);
  const NamedValues shun = {{"dirt", -1}, {"lava", -20}}, camp = {{"dirt", -1}, {"lava", 20}};
  const Observations observations = {Observed(Drawn({"..", ".T"}), {NamedValues{{"dirt", -1}}}),
                                     Observed(world, {shun, 1, Choice{{camp}, 1}})};
  for (int seed = 0; seed < 8; ++seed) {
    const InferenceOptions options{.prior_stddev = {{"dirt", 1}, {"target", 1}, {"lava", 100}},
                                   .seed = seed};
    const Spread lava =
        SpreadOf(Unwrap(InferFrom(observations, options, {})).samples.weights.col(2));
    EXPECT_NEAR(lava.mean, -100 * std::sqrt(2 / std::numbers::pi), 7);
    EXPECT_NEAR(lava.stddev, 100 * std::sqrt(1 - 2 / std::numbers::pi), 6);
  }
}

// Two picks put gravel in a narrow peak, and either may be a slip. Dirt is held at -1 by its prior,
// so gravel's posterior is one integral.
TEST(Infer, WeighsANarrowPeakAgainstThePlateauOfSlips) {
  GridSpec training = DrawnSpec({"..", ".T"}), meadow = DrawnSpec({".vT", ".v.", ".v.", "..."}, 16);
  for (GridSpec* spec : {&training, &meadow}) {
    std::ranges::find(spec->terrains, true, &TerrainSpec::goal)->features.clear();
  }
  const auto priced = [](double gravel) { return NamedValues{{"dirt", -4}, {"gravel", gravel}}; };
  const auto answer = Observed(meadow, {priced(-4), 1, Choice{{priced(8), priced(-200)}}});
  const InferenceOptions options{.prior_mean = {{"dirt", -1}},
                                 .prior_stddev = {{"dirt", 1e-4}, {"gravel", 200}},
                                 .sample_count = 12'000};
  const Observations observations = {Observed(training, {NamedValues{{"dirt", -1}}, 1}), answer,
                                     answer};
  const Eigen::ArrayXd gravel = Unwrap(InferFrom(observations, options)).samples.weights.col(1);

  const Matrix gaps =
      answer->pick()->rejected_totals.rowwise() - answer->pick()->totals.transpose();
  double all = 0, far_worse = 0, far_better = 0;
  for (int i = -20'000; i <= 20'000; ++i) {
    const double w = 0.05 * i,
                 meant = 1 / (1 + (gaps * Vector{{-1, w}}).array().min(700).exp().sum());
    const double mass = std::pow(0.9 * meant + 0.1 / 3, 2) * std::exp(-0.5 * std::pow(w / 200, 2));
    all += mass;
    (w < -20 ? far_worse : far_better) += std::abs(w) > 20 ? mass : 0;
  }
  ASSERT_GT(far_worse / all, 0.02);
  EXPECT_NEAR((gravel < -20).cast<double>().mean(), far_worse / all, 0.01);
  EXPECT_NEAR((gravel > 20).cast<double>().mean(), far_better / all, 0.01);
}

// Each answer prefers gravel priced like dirt to dearer and to cheaper gravel. Training's goal has
// a feature and the site's has none, and that must not loosen the price.
TEST(Infer, AnswersOnASiteFixAPriceAgainstTheTrainingGoal) {
  const std::vector<absl::string_view> rows(12, "....vv....vvv.......");
  const auto priced = [](double gravel) { return NamedValues{{"dirt", -4}, {"gravel", gravel}}; };
  const auto answer =
      Observed(DrawnSpec(rows), {priced(-4), 1, Choice{{priced(-2), priced(-8)}, 100}});
  const auto written =
      Observed(Drawn({"..g...", "......", "...g.T"}), {NamedValues{{"dirt", -1}, {"grass", -3}}});
  for (const WeightSummary& weight : Learn({written, answer})->posterior->Summarize()) {
    if (weight.feature != "gravel") continue;
    EXPECT_GT(weight.spread.low, -3);
    EXPECT_LT(weight.spread.high, -0.3);
  }
}

TEST(Infer, ConvergesWithNoOptionSetOnRandomWorlds) {
  for (int seed = 0; seed < 3; ++seed) {
    Random random(seed, "proxy");
    for (const SharedMdp& world : Assorted(seed, 8)) {
      const Vector weights = RandomNormal(random, world->features().feature_count(), 1);
      const Inference inference = Unwrap(
          InferFrom({Observed(world, {world->features().Name(weights)})}, {.seed = seed}, {}));
      EXPECT_LT(inference.diagnostics.max_r_hat, 1.01);
      EXPECT_GE(inference.diagnostics.min_effective_sample_size, 400);
      EXPECT_GE(inference.diagnostics.min_tail_effective_sample_size, 400);
      EXPECT_GE(inference.samples.weights.rows(), 1000);
    }
  }
}

TEST(Infer, NeedsFewGradientsWithMoreFeaturesThanWarmUpHasDraws) {
  const SharedMdp world =
      RandomTabular(1, {.states = 30, .outcomes = 1, .features = 250, .by_action = false});
  const Inference inference = Unwrap(InferFrom(
      {Observed(world,
                {.reward = NamedValues{{"f0", 1}}, .rationality = 0.1, .unnamed_are_zero = true})},
      {}, {}));
  EXPECT_LT(inference.diagnostics.gradient_count, 60'000);
}

TEST(Diagnose, GivesTheKnownEffectiveSizeOfAnAutoregression) {
  Random random(1, "noise");
  Matrix draws = RandomNormal(random, 40'000, 1);
  for (int i = 1; i < draws.rows(); ++i) draws(i, 0) += 0.6 * draws(i - 1, 0);
  const Diagnostics diagnostics = Diagnose(draws, 4, {});
  EXPECT_NEAR(diagnostics.min_effective_sample_size, 40'000 * (1 - 0.6) / (1 + 0.6), 700);
  EXPECT_LT(diagnostics.max_r_hat, 1.002);
}

TEST(Diagnose, CatchesChainsThatLingerInATail) {
  Random random(1, "noise");
  Matrix draws = RandomNormal(random, 40'000, 1);
  EXPECT_GT(Diagnose(draws, 4, {}).min_tail_effective_sample_size, 35'000);
  for (int i = 0; i < draws.rows(); ++i) {
    if (i % 1000 < 50) draws(i, 0) = -3 - std::abs(draws(i, 0));
  }
  const Diagnostics diagnostics = Diagnose(draws, 4, {});
  EXPECT_LT(diagnostics.min_tail_effective_sample_size, 1200);
  EXPECT_GT(diagnostics.min_effective_sample_size, 2 * diagnostics.min_tail_effective_sample_size);
}

TEST(Diagnose, CatchesAChainThatIsShiftedOrNarrowOrNotANumber) {
  Random random(1, "noise");
  const Matrix good = RandomNormal(random, 4000, 2);
  Matrix shifted = good, narrow = good, broken = good;
  shifted.topRightCorner(1000, 1).array() += 0.6;
  narrow.topRightCorner(1000, 1) *= 0.4;
  broken(7, 1) = NAN;
  EXPECT_LT(Diagnose(good, 4, {}).max_r_hat, 1.01);
  EXPECT_GT(Diagnose(shifted, 4, {}).max_r_hat, 1.02);
  EXPECT_GT(Diagnose(narrow, 4, {}).max_r_hat, 1.02);
  EXPECT_TRUE(std::isnan(Diagnose(broken, 4, {}).max_r_hat));
  EXPECT_TRUE(std::isnan(Diagnose(Matrix::Ones(4000, 1), 4, {}).max_r_hat));
}

}  // namespace
}  // namespace ird::test
