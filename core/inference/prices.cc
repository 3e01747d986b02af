#include "core/inference/prices.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "core/inference/representatives.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// With detours of this many cells, a price that is off by a factor of 2.5 loses about three steps'
// worth of ordinary ground, which a designer can be expected to notice.
constexpr double kDetourLength = 10;
// Detours run from this share of the patch's width to this multiple.
constexpr double kShortestDetour = 0.1;
constexpr double kLongestDetour = 100;
constexpr double kStayLength = 30;  // How long a robot stays on a patch that pays.

// The kinds of cell that a robot may be on and that have data, with their counts.
Observation OpenCells(const Site& site) {
  const FeatureTable& features = site.features;
  Vector counts = features.counts();
  for (int state = 0; site.grid.Has(Grid::kKeepOut) && state < site.grid.cell_count(); ++state) {
    if (site.grid.flags()[state] == Grid::kKeepOut) --counts[features.kind(state)];
  }
  for (int kind = 0; kind < counts.size(); ++kind) {
    if (!features.distinct().is_complete(kind)) counts[kind] = 0;
  }
  Representatives some = ChooseRepresentatives(features.rows(), counts);
  return {.seen = features.distinct().Select(some.rows),
          .counts = std::move(some.counts),
          .layers = site.layers};
}

// Returns `cells.counts`, but with 0 for goals and other ends, for rows with no features, and for
// rows with a feature that is not `named`.
Vector CountNamedGround(const Observation& cells, const std::vector<std::string>& named) {
  const std::vector<int> positions = Positions(cells.names(), named);
  Vector counts = cells.counts;
  for (int row = 0; row < cells.seen.size(); ++row) {
    bool blank = true, unnamed = false;
    for (int f = 0; f < std::ssize(positions); ++f) {
      if (cells.seen.values(row, f) == 0) continue;
      blank = false;
      unnamed |= positions[f] < 0;
    }
    if (blank || unnamed || cells.seen.roles[row] != Role::kGround) counts[row] = 0;
  }
  return counts;
}

std::vector<std::string> NamesOf(const NamedValues& values) {
  std::vector<std::string> names;
  for (const auto& [name, value] : values) names.push_back(name);
  return names;
}

std::vector<std::string> Unpriced(const Observation& cells, const std::vector<std::string>& named) {
  std::vector<std::string> unpriced;
  const std::vector<int> positions = Positions(cells.names(), named);
  for (int f = 0; f < std::ssize(positions); ++f) {
    for (int row = 0; positions[f] < 0 && row < cells.seen.size(); ++row) {
      if (cells.seen.values(row, f) == 0 || cells.seen.roles[row] != Role::kGround) continue;
      unpriced.push_back(cells.names()[f]);
      break;
    }
  }
  return unpriced;
}

absl::Status Pays(const std::vector<std::string>& features, double earned) {
  return Invalid("weights.values", "every cell must cost something, but cells with ",
                 absl::StrJoin(features, " and "), " earn ", earned,
                 ": give prices as negative weights");
}

// A site's cells must cost something. In a world with episodes, ground may be as good as the goal.
bool IsCost(const World& world, double reward) {
  return world.is_site() ? reward < 0 : reward <= 0;
}

// Returns the classes of terrain that `prices` names and no open cell has. Adds a column of zeros
// to `cells` for each name that the world lacks.
absl::StatusOr<std::vector<std::string>> AddUnmapped(const World& world, const NamedValues& prices,
                                                     Observation& cells) {
  const FeatureTable& features = world.features();
  std::vector<std::string> unnamed = features.names(), unmapped;
  std::erase_if(unnamed, [&](const std::string& name) { return prices.contains(name); });
  for (const auto& [name, price] : prices) {
    if (const std::optional<int> feature = features.Find(name)) {
      const bool absent = cells.seen.values.col(*feature).isZero(0);
      if (absent && price < 0 && std::ranges::count(cells.layers, name) == 0)
        unmapped.push_back(name);
      continue;
    }
    IRD_RETURN_IF_ERROR(CheckNoTypo(name, unnamed, "weights.values"));
    if (!IsCost(world, price)) return Pays({name}, price);
    unmapped.push_back(name);
    cells.seen.names.push_back(name);
  }
  const Eigen::Index width = std::ssize(cells.names());
  if (width > kMaxFeatures || width * cells.seen.size() > kMaxFeatureValues) {
    return Invalid("weights.values", "bring the map to ", width, " features, which is too many");
  }
  cells.seen.values.conservativeResize(Eigen::NoChange, width);
  cells.seen.values.rightCols(width - features.feature_count()).setZero();
  cells.seen.missing.clear();
  return unmapped;
}

}  // namespace

absl::StatusOr<Observation> ObservePrices(const World& world, const Proxy& proxy) {
  PriceList list{.prices = std::get<NamedValues>(proxy.reward)};
  IRD_RETURN_IF_ERROR(CheckNamedValues(list.prices, "weights.values"));
  Observation observation = OpenCells(*world.site());
  for (int f = 0; proxy.unnamed_are_zero && f < std::ssize(observation.names()); ++f) {
    list.prices.try_emplace(observation.names()[f], 0);
  }
  IRD_ASSIGN_OR_RETURN(list.unmapped, AddUnmapped(world, list.prices, observation));
  const std::vector<std::string> named = NamesOf(list.prices);
  observation.unpriced = Unpriced(observation, named);

  const Vector counts = CountNamedGround(observation, named);
  // A proxy with `price_list` set may leave some of a cell's features to an earlier list.
  if (named.empty() || (counts.isZero(0) && list.unmapped.empty() && !proxy.price_list)) {
    return Invalid("weights.values", "no open cell of the site has a price for all its features",
                   observation.unpriced.empty() ? "" : "; without one are ",
                   absl::StrJoin(observation.unpriced, ", "));
  }
  const Vector weights = *AlignByName(list.prices, observation.names(), "");
  const Vector rewards = observation.seen.values * weights;
  for (int row = 0; row < rewards.size(); ++row) {
    if (counts[row] == 0 || IsCost(world, rewards[row])) continue;
    std::vector<std::string> present;
    for (int f = 0; f < weights.size(); ++f) {
      if (observation.seen.values(row, f) != 0) present.push_back(observation.names()[f]);
    }
    return Pays(present, rewards[row]);
  }
  observation.rationality = proxy.rationality.value_or(
      1 / (counts.isZero(0) ? TypicalShortfall(weights, Vector::Ones(weights.size()), 0)
                            : TypicalShortfall(rewards, counts, 0)));
  observation.evidence = std::move(list);
  return observation;
}

absl::StatusOr<Observation> ObservePricePick(const Site& site, const Proxy& proxy,
                                             const Matrix& rejected) {
  const auto& picked = std::get<NamedValues>(proxy.reward);
  Matrix choices(rejected.rows() + 1, rejected.cols());
  IRD_ASSIGN_OR_RETURN(choices.row(0), site.features.Align(picked, "weights.values"));
  choices.bottomRows(rejected.rows()) = rejected;
  NamedValues any = picked;
  for (const NamedValues& other : proxy.choice->rejected) any.insert(other.begin(), other.end());
  const std::vector<std::string> named = NamesOf(any);

  const Observation cells = OpenCells(site);
  const Vector counts = CountNamedGround(cells, named);
  std::vector<int> rows;
  for (int row = 0; row < counts.size(); ++row) {
    if (counts[row] > 0) rows.push_back(row);
  }
  if (rows.empty()) {
    return Invalid("weights.values", "no open cell of the site has a price for all its features");
  }
  const Matrix totals = DetourTotals(site, named, choices);
  return Observation{.seen = cells.seen.Select(rows),
                     .counts = counts(rows),
                     .layers = site.layers,
                     .unpriced = Unpriced(cells, named),
                     .rationality = proxy.rationality.value_or(1),
                     .evidence = Pick{.totals = totals.row(0),
                                      .rejected_totals = totals.bottomRows(rejected.rows())}};
}

// A robot crosses a patch if the detour is over p times the patch's width, where p is the ratio of
// the two prices. Detours are taken to have density ∝ 1 / length², so the totals have a closed
// form, and the loss from a wrong price depends on the factor by which it is too high or too low.
Matrix DetourTotals(const Site& site, const std::vector<std::string>& named,
                    const Matrix& choices) {
  const Observation cells = OpenCells(site);
  const Matrix& rows = cells.seen.values;
  const Vector counts = CountNamedGround(cells, named);
  Matrix totals = Matrix::Zero(choices.rows(), choices.cols());
  if (counts.isZero(0)) return totals;
  for (int f = 0; f < choices.cols(); ++f) {
    if (choices.col(f).minCoeff() == choices.col(f).maxCoeff()) continue;
    const Eigen::ArrayXd amounts = rows.col(f).cwiseAbs();
    const double least = (counts.array() > 0).select(amounts, HUGE_VAL).minCoeff();
    const double most = (counts.array() > 0).select(amounts, 0).maxCoeff();
    const auto mean_row = [&](double amount) -> Vector {
      const Vector weights = (amounts == amount).select(counts, 0);
      return rows.transpose() * weights / weights.sum();
    };
    const Vector patch = mean_row(most), ordinary = mean_row(least);
    for (int i = 0; most > 0 && i < choices.rows(); ++i) {
      const double cost = -choices.row(i).dot(patch), usual = -choices.row(i).dot(ordinary);
      if (cost <= 0) totals.row(i) += kStayLength * patch;
      if (least == most || usual <= 0) continue;
      const double ratio = std::clamp(cost / usual, kShortestDetour, kLongestDetour);
      totals.row(i) += kDetourLength * ((1 / ratio - 1 / kLongestDetour) * patch +
                                        std::log(ratio / kShortestDetour) * ordinary);
    }
  }
  return totals;
}

}  // namespace ird
