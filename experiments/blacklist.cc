#include "experiments/blacklist.h"

#include <algorithm>
#include <cmath>

namespace ird::cli {
namespace {

constexpr double kPenalty = 1e6;

}  // namespace

std::map<std::string, std::vector<double>> FeaturesOf(const v1::Mdp& mdp) {
  std::map<std::string, std::vector<double>> features;
  const v1::Tabular& table = mdp.tabular();
  for (const v1::Feature& feature : table.features()) {
    const int repeats = table.state_count() * table.action_count() / feature.values_size();
    std::vector<double>& values = features[feature.name()];
    for (const double value : feature.values()) values.insert(values.end(), repeats, value);
  }
  std::string cells;
  for (const std::string& row : mdp.grid().rows()) cells += row;
  for (const v1::Feature& layer : mdp.grid().layers())
    features[layer.name()].assign(layer.values().begin(), layer.values().end());
  for (const v1::Terrain& terrain : mdp.grid().terrains()) {
    for (const auto& [name, amount] : terrain.features()) {
      std::vector<double>& values = features[name];
      values.resize(cells.size());
      for (size_t i = 0; i < cells.size(); ++i)
        values[i] += cells[i] == terrain.symbol()[0] ? amount : 0;
    }
  }
  return features;
}

v1::Reward AsTable(const v1::Mdp& mdp, const v1::Reward& reward) {
  if (reward.has_table()) return reward;
  v1::Reward result;
  auto& table = *result.mutable_table()->mutable_values();
  const auto& weights = reward.weights().values();
  for (const auto& [name, values] : FeaturesOf(mdp)) {
    table.Resize(static_cast<int>(values.size()), 0);
    for (int i = 0; weights.contains(name) && i < table.size(); ++i)
      table[i] += weights.at(name) * values[i];
  }
  return result;
}

Blacklist::Blacklist(const v1::Mdp& training) {
  for (const auto& [name, values] : FeaturesOf(training)) {
    const auto [least, most] = std::ranges::minmax(values);
    ranges_[name] = {least, most};
  }
}

v1::Reward Blacklist::RewardIn(const v1::Mdp& mdp, const v1::Reward& proxy) const {
  const v1::Reward literal = AsTable(mdp, proxy);
  v1::Reward result = literal;
  for (const auto& [name, values] : FeaturesOf(mdp)) {
    const auto [least, most] = ranges_.contains(name) ? ranges_.at(name) : std::pair(0.0, 0.0);
    for (int i = 0; i < std::ssize(values); ++i) {
      if (values[i] < least || values[i] > most)
        result.mutable_table()->set_values(i, literal.table().values(i) - kPenalty);
    }
  }
  return result;
}

}  // namespace ird::cli
