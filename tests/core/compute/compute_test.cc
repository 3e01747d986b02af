#include <atomic>
#include <cmath>
#include <thread>

#include "core/compute/kernels.h"
#include "core/compute/statistics.h"
#include "core/compute/thread_pool.h"
#include "tests/core/worlds.h"

namespace ird::test {
namespace {

TEST(ThreadPool, RunsEachIndexOnceWhenNestedAndShared) {
  ThreadPool pool(3);
  std::vector<std::atomic<int>> counts(35);
  const auto fill = [&] {
    for (int round = 0; round < 50; ++round) {
      pool.ParallelFor(5, [&](int i) { pool.ParallelFor(7, [&](int j) { ++counts[7 * i + j]; }); });
    }
  };
  std::thread other(fill);
  fill();
  other.join();
  for (const std::atomic<int>& count : counts) EXPECT_EQ(count, 100);
}

TEST(Multiply, EqualsEigenForEveryShape) {
  ForEachSimdTarget([] {
    Random random(1, "shapes");
    for (int trial = 0; trial < 40; ++trial) {
      const int depth = random.Below(20);
      const Matrix a = RandomNormal(random, 1 + random.Below(25), depth);
      const Matrix b = RandomNormal(random, depth, 1 + random.Below(25));
      EXPECT_LT((Multiply(a, b) - a.lazyProduct(b)).norm(), 1e-12);
    }
  });
}

TEST(ExpAndLog, EqualTheStandardLibrarys) {
  ForEachSimdTarget([] {
    const std::vector<double> inputs = {-1e60, -800, -700, -30.5, -1, -1e-9, 0, 0.3, 7, 120, 700};
    std::vector<double> values = inputs;
    ExpInPlace(absl::MakeSpan(values));
    for (size_t i = 0; i < values.size(); ++i) {
      EXPECT_NEAR(values[i], std::exp(inputs[i]), 1e-15 * std::exp(inputs[i]));
    }
    LogInPlace(absl::MakeSpan(values).subspan(2));
    for (size_t i = 2; i < values.size(); ++i) EXPECT_NEAR(values[i], inputs[i], 1e-12);
  });
}

TEST(Spread, OfEvenlySpacedNumbersHasAClosedForm) {
  const Spread spread = SpreadOf(Vector::LinSpaced(51, 100, 0));
  EXPECT_DOUBLE_EQ(spread.mean, 50);
  EXPECT_DOUBLE_EQ(spread.stddev, 2 * std::sqrt((51 * 51 - 1) / 12.0));
  EXPECT_DOUBLE_EQ(spread.low, 5);
  EXPECT_DOUBLE_EQ(spread.median, 50);
  EXPECT_DOUBLE_EQ(spread.high, 95);
  EXPECT_EQ(SpreadOf(Vector::Constant(1, 3)).high, 3);
}

}  // namespace
}  // namespace ird::test
