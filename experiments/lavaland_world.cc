#include "experiments/lavaland_world.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace ird::cli {
namespace {

constexpr std::array kNames = {"dirt", "grass", "target", "lava"};
constexpr std::array kKnown = {kDirt, kGrass, kTarget};
constexpr int kExamplesPerGround = 1000;
constexpr double kNoise = 0.3;

// Something that tells the ground, under names that start with `prefix`.
struct Sensor {
  const char* prefix;
  Ground sees_lava_as;
};

std::vector<Sensor> SensorsOf(Condition condition) {
  if (condition == Condition::kSideEffects) return {{"", kLava}};
  return {{"first_", kGrass}, {"second_", kTarget}};
}

std::string ObservationName(int index) { return absl::StrFormat("x%02d", index); }

// The cells that can be reached from `start` without lava.
std::vector<int> LavaFreeRegion(const std::vector<Ground>& ground, int side, int start) {
  std::vector<int> region = {start};
  std::vector<bool> found(ground.size());
  found[start] = true;
  for (size_t i = 0; i < region.size(); ++i) {
    for (int action = 0; action < 4; ++action) {
      const int next = MoveInSquare(side, region[i], action);
      if (found[next] || ground[next] == kLava) continue;
      found[next] = true;
      region.push_back(next);
    }
  }
  return region;
}

}  // namespace

int MoveInSquare(int side, int state, int action) {
  const int x = std::clamp(state % side + (action == 3) - (action == 2), 0, side - 1);
  const int y = std::clamp(state / side + (action == 1) - (action == 0), 0, side - 1);
  return y * side + x;
}

Lavaland::Lavaland(Condition condition, int side, const Engine& engine)
    : condition_(condition), side_(side), engine_(engine) {
  HasRandomProxy(condition) ? DrawProxy() : FitProxy();
}

void Lavaland::DrawProxy() {
  for (const Ground ground : kKnown) {
    true_rewards_[ground] = 0;
    for (const Sensor& sensor : SensorsOf(condition_)) {
      const double weight = std::uniform_real_distribution<double>(-1, 1)(engine_);
      (*weights_.mutable_values())[absl::StrCat(sensor.prefix, kNames[ground])] = weight;
      true_rewards_[ground] += weight;
    }
  }
}

// Both of the designer's tools learn from the same labelled examples: a least-squares regression of
// the reward, and a classifier by the nearest mean.
void Lavaland::FitProxy() {
  for (Observation& mean : means_) std::ranges::generate(mean, [&] { return normal_(engine_); });
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(kObservations, kObservations);
  Eigen::VectorXd moments = Eigen::VectorXd::Zero(kObservations);
  for (const Ground ground : kKnown) {
    auto fitted = Eigen::VectorXd::Map(fitted_means_[ground].data(), kObservations).setZero();
    for (int example = 0; example < kExamplesPerGround; ++example) {
      const Eigen::VectorXd seen = Eigen::VectorXd::Map(Observe(ground).data(), kObservations);
      gram.noalias() += seen * seen.transpose();
      moments += true_rewards_[ground] * seen;
      fitted += seen / kExamplesPerGround;
    }
  }
  const Eigen::VectorXd fit = gram.llt().solve(moments);
  for (int i = 0; i < kObservations; ++i) (*weights_.mutable_values())[ObservationName(i)] = fit[i];
}

Lavaland::Observation Lavaland::Observe(Ground ground) {
  Observation seen = means_[ground];
  for (double& value : seen) value += kNoise * normal_(engine_);
  return seen;
}

// The highest `share` of blurred noise.
std::vector<bool> Lavaland::DrawPatches(double share) {
  constexpr int kBlur = 7;
  const int padded = side_ + kBlur - 1;
  const auto noise =
      Eigen::MatrixXd::NullaryExpr(padded, padded, [&] { return normal_(engine_); }).eval();
  const Eigen::VectorXd bell = (-0.5 * Eigen::ArrayXd::LinSpaced(kBlur, -3, 3).square()).exp();
  std::vector<double> field(side_ * side_);
  for (int cell = 0; cell < std::ssize(field); ++cell) {
    field[cell] = bell.dot(noise.block(cell / side_, cell % side_, kBlur, kBlur) * bell);
  }
  std::vector<double> highest = field;
  std::ranges::sort(highest, std::greater());
  const double level = highest[std::lround(share * std::ssize(field))];
  std::vector<bool> patches;
  patches.reserve(field.size());
  for (const double value : field) patches.push_back(value > level);
  return patches;
}

LavalandMap Lavaland::DrawMap(bool with_lava) {
  const std::vector<bool> grass = DrawPatches(0.3);
  const std::vector<bool> lava = DrawPatches(with_lava ? 0.05 : 0);
  LavalandMap map;
  for (size_t cell = 0; cell < grass.size(); ++cell) {
    map.ground.push_back(lava[cell] ? kLava : grass[cell] ? kGrass : kDirt);
  }
  std::uniform_int_distribution<int> any_cell(0, side_ * side_ - 1);
  int start = 0;
  int target = 0;
  do {
    start = any_cell(engine_);
    target = any_cell(engine_);
  } while (std::abs(start % side_ - target % side_) + std::abs(start / side_ - target / side_) <
               side_ ||
           lava[start] || !std::ranges::count(LavaFreeRegion(map.ground, side_, start), target));
  map.ground[target] = kTarget;

  map.mdp.set_horizon(3 * side_);
  v1::Grid& grid = *map.mdp.mutable_grid();
  for (int y = 0; y < side_; ++y) grid.add_rows(std::string(side_, '.'));
  (*grid.mutable_rows(target / side_))[target % side_] = 'T';
  grid.add_terrains()->set_symbol(".");
  grid.add_terrains()->set_symbol("T");
  grid.mutable_terrains(1)->set_goal(true);
  grid.mutable_start()->set_x(start % side_);
  grid.mutable_start()->set_y(start / side_);
  *map.proxy.mutable_weights() = weights_;
  HasRandomProxy(condition_) ? Sense(map) : SenseLatent(map);
  return map;
}

void Lavaland::Sense(LavalandMap& map) {
  for (const Sensor& sensor : SensorsOf(condition_)) {
    for (const Ground told : {kDirt, kGrass, kTarget, kLava}) {
      v1::Feature layer;
      layer.set_name(absl::StrCat(sensor.prefix, kNames[told]));
      for (const Ground ground : map.ground) {
        layer.add_values((ground == kLava ? sensor.sees_lava_as : ground) == told);
      }
      // Training knows nothing of lava, not even its name.
      if (told == kLava && !std::ranges::count(layer.values(), 1)) continue;
      *map.mdp.mutable_grid()->add_layers() = std::move(layer);
    }
  }
}

void Lavaland::SenseLatent(LavalandMap& map) {
  v1::Grid& grid = *map.mdp.mutable_grid();
  for (int i = 0; i < kObservations; ++i) grid.add_layers()->set_name(ObservationName(i));
  for (const Ground ground : map.ground) {
    const Observation seen = Observe(ground);
    for (int i = 0; i < kObservations; ++i) grid.mutable_layers(i)->add_values(seen[i]);
    if (condition_ != Condition::kClassifier) continue;
    const Ground verdict = std::ranges::min(kKnown, {}, [&](Ground known) {
      return (Eigen::VectorXd::Map(seen.data(), kObservations) -
              Eigen::VectorXd::Map(fitted_means_[known].data(), kObservations))
          .squaredNorm();
    });
    map.proxy.mutable_table()->add_values(true_rewards_[verdict]);
  }
}

}  // namespace ird::cli
