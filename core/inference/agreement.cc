#include "core/inference/agreement.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "core/compute/statistics.h"

namespace ird {
namespace {

// Two proxies may differ on a cost by up to this factor.
constexpr double kMostRatio = 4;

// The weight that one proxy gives one feature.
struct Statement {
  int observation = -1;
  double as_written = 0;
  double weight = 0;  // In the designer's units.
};

// The median size of the nonzero training rewards. Smaller differences are not contradictions.
double UsualSize(const Training& training) {
  const Vector sizes = training.rewards.cwiseAbs();
  const Vector counts = (sizes.array() > 0).select(training.counts, 0);
  return counts.isZero(0) ? 0 : WeightedQuantile(sizes, counts, 0.5);
}

}  // namespace

absl::Status CheckAgreement(const Evidence& evidence, const std::vector<std::string>& proxy_names) {
  if (!evidence.training) return absl::OkStatus();
  const Training& training = *evidence.training;
  std::vector<Statement> lowest(evidence.names.size()), highest = lowest;
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    const Observation& observation = *evidence.observations[index];
    if (observation.written() == nullptr) continue;
    const std::vector<int> positions = Positions(observation.names(), evidence.names);
    for (int f = 0; f < std::ssize(positions); ++f) {
      if (observation.seen.values.col(f).isZero(0)) continue;
      const double weight = observation.written()->weights[f];
      const Statement statement = {index, weight, training.unit_rates[index] * weight};
      Statement &low = lowest[positions[f]], &high = highest[positions[f]];
      if (low.observation < 0 || statement.weight < low.weight) low = statement;
      if (high.observation < 0 || statement.weight > high.weight) high = statement;
    }
  }
  const double usual = UsualSize(training);
  for (int f = 0; f < std::ssize(evidence.names); ++f) {
    const Statement &low = lowest[f], &high = highest[f];
    if (low.weight >= 0) continue;
    const double smaller = std::min(-low.weight, std::abs(high.weight));
    const double allowed = (kMostRatio - 1) * std::max(smaller, usual / training.magnitudes[f]);
    if (high.weight - low.weight <= allowed) continue;
    return Because(
        "CONTRADICTORY_PROXIES",
        Invalid("proxy_rewards", proxy_names[low.observation], " gives ", evidence.names[f],
                " a weight of ", low.as_written, " and ", proxy_names[high.observation], " one of ",
                high.as_written,
                ", and they cannot both be near the truth: leave one out, or set options.prior "
                "to add their likelihoods all the same"),
        {evidence.names[f]});
  }
  return absl::OkStatus();
}

}  // namespace ird
