// Maps drawn in text, and an independent answer to what a route on one should cost.
//
//   .  dirt      g  grass     #  wall      k  keep-out dirt      L  lava, which training never saw
#pragma once

#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "core/routing/router.h"

namespace ird::test {

using Rows = std::vector<std::string>;

std::shared_ptr<const Site> Draw(const Rows& rows, bool diagonal = true,
                                 const std::vector<FeatureColumn>& layers = {});
// Rectangles of `symbols`, strewn over dirt.
Rows RandomRows(std::mt19937& random, int width, int height, const std::string& symbols);

// Dirt costs 1 and grass 3, all but surely.
std::shared_ptr<const Belief> YardBelief();

CellRates Literal(std::shared_ptr<const Site> site, const LiteralReward& reward);
CellRates Cautious(std::shared_ptr<const Site> site, const Risk& risk = {});

std::shared_ptr<const Router> Exact(CellRates rates, double radius = 0);
CellChange Sensed(NamedValues features);

struct Score {
  int touches = 0;
  double cost = 0;

  auto operator<=>(const Score&) const = default;
};

// The textbook's Dijkstra, with every cell under the robot checked one by one.
class Reference {
 public:
  Reference(const Rows& rows, bool diagonal, double radius, std::vector<double> rates);

  bool barred(int state) const { return barred_[state]; }
  bool fenced(int state) const { return fenced_[state]; }

  std::optional<Score> Best(int start, int goal) const;
  // None if the route jumps or touches barred ground.
  std::optional<Score> Judge(const std::vector<int32_t>& states) const;

 private:
  std::optional<Score> Step(int from, int dx, int dy) const;

  int width_;
  int height_;
  bool diagonal_;
  std::vector<double> rates_;
  std::vector<bool> barred_;
  std::vector<bool> fenced_;
};

std::vector<double> RatesOf(const CellRates& rates);

}  // namespace ird::test
