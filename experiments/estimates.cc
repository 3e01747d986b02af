#include "experiments/estimates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ird::cli {
namespace {

constexpr double kNormalQuantile = 1.96;

// The 97.5th percentile of Student's t. The series is within 0.4% from 5 degrees of freedom on.
double StudentQuantile(int freedom) {
  constexpr std::array kFew = {12.706, 4.303, 3.182, 2.776};
  if (freedom <= std::ssize(kFew)) return kFew[freedom - 1];
  return kNormalQuantile + (2.37 + 3.2 / freedom) / freedom;
}

}  // namespace

pictures::Estimate EstimateMean(const std::vector<double>& values) {
  const int count = std::ssize(values);
  const double mean = std::reduce(values.begin(), values.end()) / count;
  if (count == 1) return {mean, mean, mean};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double margin = StudentQuantile(count - 1) * std::sqrt(squares / (count - 1) / count);
  return {mean, std::min(mean, std::max(mean - margin, 0.0)), mean + margin};
}

pictures::Estimate EstimateShare(const std::vector<double>& shares, int runs_per_group) {
  const pictures::Estimate mean = EstimateMean(shares);
  const double share = mean.value;
  const double margin = mean.high - share;
  // z² over the number of independent runs.
  double pull = kNormalQuantile * kNormalQuantile / std::ssize(shares) / runs_per_group;
  if (share > 0 && share < 1) pull = std::max(pull, margin * margin / (share * (1 - share)));
  const double centre = (share + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
  return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

}  // namespace ird::cli
