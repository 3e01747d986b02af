#include "core/questions/information.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ird {
namespace {

constexpr int kSwapRounds = 4;

using Samples = Eigen::Array<double, 1, Eigen::Dynamic>;

double Entropy(const Vector& probabilities) {
  return -(probabilities.array() * probabilities.array().max(1e-300).log()).sum();
}

// The designer's pick from one list, under each sample.
struct Picks {
  Picks(const Matrix& returns, absl::Span<const int> list) {
    Matrix logs = returns(list, kAll);
    const Samples most = logs.colwise().maxCoeff();
    logs.array().rowwise() -= most;
    const Samples log_sums = logs.array().exp().colwise().sum().log();
    logs.array().rowwise() -= log_sums;
    log_normalizers = most + log_sums;
    probabilities = logs.array().exp();
    entropies = -(probabilities.array() * logs.array()).colwise().sum();
  }

  // The mutual information, in nats, if a candidate with these `returns` joins the list. Under each
  // sample it takes a share of the probability, and the others keep their proportions.
  double InformationWith(const Samples& returns) const {
    const int places = probabilities.rows();
    Vector mean = Vector::Zero(places + 1);
    double entropy = 0;
    for (int sample = 0; sample < returns.size(); ++sample) {
      const double lead = returns[sample] - log_normalizers[sample];
      double share = lead > 0 ? 1 : 0;
      if (std::abs(lead) < 12) {  // Most picks are certain, and need no logarithm.
        const double odds = std::exp(lead);
        share = odds / (1 + odds);
        entropy += std::log1p(odds) - share * lead;
      }
      entropy += (1 - share) * entropies[sample];
      for (int place = 0; place < places; ++place) {
        mean[place] += (1 - share) * probabilities(place, sample);
      }
      mean[places] += share;
    }
    return Entropy(mean / returns.size()) - entropy / returns.size();
  }

  Eigen::MatrixXd probabilities;  // Place by sample.
  Samples log_normalizers;
  Samples entropies;
};

int BestAddition(const Matrix& returns, const std::vector<int>& list) {
  const Picks picks(returns, list);
  int best = 0;
  double most = -1;
  for (int candidate = 0; candidate < returns.rows(); ++candidate) {
    if (std::ranges::count(list, candidate) > 0) continue;
    const double information = picks.InformationWith(returns.row(candidate));
    if (information <= most) continue;
    most = information;
    best = candidate;
  }
  return best;
}

}  // namespace

PickForecast ForecastPick(const Matrix& returns, absl::Span<const int> list) {
  const Picks picks(returns, list);
  const Vector probabilities = picks.probabilities.rowwise().mean();
  const double nats = Entropy(probabilities) - picks.entropies.mean();
  return {probabilities, std::max(0.0, nats / std::numbers::ln2)};
}

std::vector<int> MostInformativeList(const Matrix& returns, int count) {
  std::vector<int> list = {0};
  while (std::ssize(list) < count) list.push_back(BestAddition(returns, list));
  for (int swap = 0, unchanged = 0; swap < kSwapRounds * count && unchanged < count; ++swap) {
    const int oldest = list.front();
    list.erase(list.begin());
    list.push_back(BestAddition(returns, list));
    unchanged = list.back() == oldest ? unchanged + 1 : 0;
  }
  return list;
}

}  // namespace ird
