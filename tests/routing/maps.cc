#include "tests/routing/maps.h"

#include <cmath>
#include <set>

#include "core/mdp/build.h"

namespace ird::test {

std::shared_ptr<const Site> Draw(const Rows& rows, bool diagonal,
                                 const std::vector<FeatureColumn>& layers) {
  const GridSpec spec{.rows = {rows.begin(), rows.end()},
                      .terrains = {{".", {{"dirt", 1}}},
                                   {"g", {{"grass", 1}}},
                                   {"L", {{"lava", 1}}},
                                   {.symbol = "k", .features = {{"dirt", 1}}, .keep_out = true},
                                   {.symbol = "#", .blocked = true}},
                      .layers = layers,
                      .options = {.diagonal = diagonal}};
  return BuildWorld(spec)->site();
}

Rows RandomRows(std::mt19937& random, int width, int height, const std::string& symbols) {
  Rows rows(height, std::string(width, '.'));
  for (int patch = 0; patch < width * height / 25; ++patch) {
    const char symbol = symbols[random() % symbols.size()];
    const int left = random() % width;
    const int top = random() % height;
    const int wide = 1 + random() % 6;
    const int high = 1 + random() % (wide > 2 ? 2 : 8);
    for (int y = top; y < std::min(top + high, height); ++y) {
      for (int x = left; x < std::min(left + wide, width); ++x) rows[y][x] = symbol;
    }
  }
  return rows;
}

std::shared_ptr<const Belief> YardBelief() {
  static const auto posterior = [] {
    const GridSpec yard{
        .rows = {"..g.", ".g.T"},
        .terrains = {{".", {{"dirt", 1}}}, {"g", {{"grass", 1}}}, {.symbol = "T", .goal = true}},
        .start = Cell{0, 0}};
    const Proxy proxy{.reward = NamedValues{{"dirt", -1}, {"grass", -3}}, .rationality = 2};
    const auto observation =
        std::make_shared<const Observation>(Observe(BuildWorld(yard).value(), proxy, {}).value());
    // In the agent's units, which are twice the designer's.
    RewardSamples samples{.names = {"dirt", "grass"}, .weights = Matrix(5, 2)};
    samples.weights << -2, -6, -2.2, -6.2, -1.8, -5.8, -2.1, -5.6, -1.9, -6.4;
    auto created =
        Posterior::Create(GatherEvidence({observation}).value(), {}, samples.weights, {});
    return std::make_shared<const Belief>(Belief::Create(created.value(), {}, {}).value());
  }();
  return posterior;
}

CellRates Literal(std::shared_ptr<const Site> site, const LiteralReward& reward) {
  return CellRates::Literal(std::move(site), reward).value();
}

CellRates Cautious(std::shared_ptr<const Site> site, const Risk& risk) {
  return CellRates::Cautious(std::move(site), YardBelief(), risk, {}).value();
}

std::shared_ptr<const Router> Exact(CellRates rates, double radius) {
  return Router::Exact(std::move(rates), radius).value();
}

CellChange Sensed(NamedValues features) {
  return {std::make_shared<Ground>(Ground{std::move(features)})};
}

std::vector<double> RatesOf(const CellRates& cells) {
  std::vector<double> rates(cells.site().grid.cell_count());
  for (int state = 0; state < std::ssize(rates); ++state) rates[state] = cells.rate(state);
  return rates;
}

Reference::Reference(const Rows& rows, bool diagonal, double radius, std::vector<double> rates)
    : width_(std::ssize(rows[0])),
      height_(std::ssize(rows)),
      diagonal_(diagonal),
      rates_(std::move(rates)),
      barred_(rates_.size()),
      fenced_(rates_.size()) {
  const int reach = static_cast<int>(radius) + 1;
  for (int state = 0; state < width_ * height_; ++state) {
    const int cx = state % width_;
    const int cy = state / width_;
    for (int y = std::max(cy - reach, 0); y <= std::min(cy + reach, height_ - 1); ++y) {
      for (int x = std::max(cx - reach, 0); x <= std::min(cx + reach, width_ - 1); ++x) {
        const double gap = std::hypot(cx - std::clamp<double>(cx, x - 0.5, x + 0.5),
                                      cy - std::clamp<double>(cy, y - 0.5, y + 0.5));
        if (gap > 0 && gap >= radius) continue;
        if (rows[y][x] == '#' || rows[y][x] == 'k') barred_[state] = true;
        if (rows[y][x] == 'L') fenced_[state] = true;
      }
    }
  }
}

std::optional<Score> Reference::Step(int from, int dx, int dy) const {
  const int x = from % width_ + dx;
  const int y = from / width_ + dy;
  const bool slanted = dx != 0 && dy != 0;
  if (x < 0 || x >= width_ || y < 0 || y >= height_ || (slanted && !diagonal_) ||
      std::max(std::abs(dx), std::abs(dy)) != 1) {
    return std::nullopt;
  }
  Score score{.cost = rates_[from] * std::hypot(dx, dy)};
  const int touched[] = {y * width_ + x, from + dx, from + dy * width_};
  for (int i = 0; i < (slanted ? 3 : 1); ++i) {
    if (barred_[touched[i]]) return std::nullopt;
    score.touches += fenced_[touched[i]] ? 1 : 0;
  }
  return score;
}

std::optional<Score> Reference::Best(int start, int goal) const {
  std::vector<bool> done(rates_.size());
  std::set<std::pair<Score, int>> queue = {{{}, start}};
  while (!queue.empty()) {
    const auto [score, state] = queue.extract(queue.begin()).value();
    if (state == goal) return score;
    if (done[state]) continue;
    done[state] = true;
    for (int way = 0; way < 9; ++way) {
      const int next = state + (way / 3 - 1) * width_ + way % 3 - 1;
      const std::optional<Score> step = Step(state, way % 3 - 1, way / 3 - 1);
      if (!step || done[next]) continue;
      queue.insert({{score.touches + step->touches, score.cost + step->cost}, next});
    }
  }
  return std::nullopt;
}

std::optional<Score> Reference::Judge(const std::vector<int32_t>& states) const {
  Score score;
  for (size_t i = 1; i < states.size(); ++i) {
    const std::optional<Score> step =
        Step(states[i - 1], states[i] % width_ - states[i - 1] % width_,
             states[i] / width_ - states[i - 1] / width_);
    if (!step) return std::nullopt;
    score = {score.touches + step->touches, score.cost + step->cost};
  }
  return score;
}

}  // namespace ird::test
