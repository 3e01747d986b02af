#include "core/questions/information.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/compute/random.h"

namespace ird {
namespace {

Matrix RandomReturns(int seed, int candidates, int samples, double scale) {
  Random random(seed, "returns");
  return Matrix::NullaryExpr(candidates, samples, [&] { return scale * random.Normal(); });
}

TEST(Information, IsTheDivergenceOfTheJointFromItsMarginals) {
  const Matrix returns = RandomReturns(0, 3, 50, 2);
  const Matrix odds = returns.array().exp();
  const Matrix joint = odds.array().rowwise() / odds.colwise().sum().array() / 50;
  double bits = 0;
  for (int pick = 0; pick < 3; ++pick) {
    for (int sample = 0; sample < 50; ++sample) {
      bits += joint(pick, sample) * std::log2(joint(pick, sample) / (joint.row(pick).sum() / 50));
    }
  }
  const PickForecast forecast = ForecastPick(returns, {0, 1, 2});
  EXPECT_NEAR(forecast.bits, bits, 1e-12);
  EXPECT_NEAR(forecast.probabilities[1], joint.row(1).sum(), 1e-12);
}

TEST(Information, IsTwoBitsWhereEachOfFourSamplesHasItsOwnPick) {
  EXPECT_NEAR(ForecastPick(1e6 * Matrix::Identity(4, 4), {0, 1, 2, 3}).bits, 2, 1e-12);
}

TEST(Information, IsNothingWhereAllSamplesAgree) {
  EXPECT_NEAR(ForecastPick(RandomReturns(0, 3, 1, 1).replicate(1, 9), {0, 1, 2}).bits, 0, 1e-12);
}

TEST(Information, LeavesOutCandidatesThatNobodyWouldPick) {
  Matrix returns = Matrix::Constant(7, 4, -100);
  returns.bottomRows(4) = 50 * Matrix::Identity(4, 4);
  EXPECT_THAT(MostInformativeList(returns, 4), testing::UnorderedElementsAre(3, 4, 5, 6));
}

TEST(Information, FindsAListThatNoSwapImproves) {
  for (int seed = 0; seed < 5; ++seed) {
    const Matrix returns = RandomReturns(seed, 9, 40, 3);
    const std::vector<int> list = MostInformativeList(returns, 3);
    for (int swap = 0; swap < 3 * 9; ++swap) {
      std::vector<int> other = list;
      other[swap % 3] = swap / 3;
      EXPECT_LE(ForecastPick(returns, other).bits, ForecastPick(returns, list).bits + 1e-4);
    }
  }
}

}  // namespace
}  // namespace ird
