#include "core/inference/hmc.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ird {
namespace {

// A quarter turn, π/2, forgets the start under the fit. A little more makes up for rejections.
constexpr double kDuration = 1.7;
constexpr double kJitter = 0.35;
constexpr double kAcceptance = 0.72;
constexpr int kMostSteps = 200;
// A kick harder than this, and than twice the usual one, is taken for a wall.
constexpr double kWallKick = 2;
constexpr double kDivergentError = 1000;

// How far below the mode, in log density, a draw may plausibly lie.
double PlausibleDrop(Eigen::Index dimensions) { return dimensions + 10.0; }

}  // namespace

Frame::Frame(Gaussian gaussian) : fit(std::move(gaussian)), root_transposed(fit.root.transpose()) {}

void Chains::State::CopyLane(int lane, const State& other, int other_lane) {
  position.col(lane) = other.position.col(other_lane);
  weights.col(lane) = other.weights.col(other_lane);
  force.col(lane) = other.force.col(other_lane);
  log_density[lane] = other.log_density[other_lane];
}

Chains::Chains(Density density, std::shared_ptr<const Frame> frame, int64_t seed, int batch,
               const Context& context)
    : density_(std::move(density)), frame_(std::move(frame)), context_(context) {
  for (int lane = 0; lane < kLanes; ++lane)
    randoms_.emplace_back(seed, "chain", batch * kLanes + lane);
  now_.position.setZero(frame_->fit.mean.size(), kLanes);
  Evaluate(now_);
  const double least = now_.log_density[0] - PlausibleDrop(now_.position.rows());
  DrawNormal(now_.position);
  for (int attempt = 0; attempt < 30; ++attempt) {
    Evaluate(now_);
    if ((now_.log_density >= least).all()) break;
    now_.position.array().rowwise() *=
        (now_.log_density >= least).select(1, LaneValues::Constant(0.5));
  }
}

void Chains::Evaluate(State& state) {
  Multiply(frame_->fit.root, state.position, state.weights);
  state.weights.colwise() += frame_->fit.mean;
  state.log_density = density_.Evaluate(state.weights, context_, gradient_);
  Multiply(frame_->root_transposed, gradient_, state.force);
  state.force += state.position;
  gradient_count_ += kLanes;
}

void Chains::DrawNormal(LaneMatrix& values) {
  values.resize(frame_->fit.mean.size(), kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (double& value : values.col(lane)) value = randoms_[lane].Normal();
  }
}

LaneValues Chains::DrawUniform() {
  LaneValues values;
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = randoms_[lane].Uniform();
  return values;
}

Eigen::Array<bool, 1, kLanes> Chains::Kick(const LaneValues& steps, bool at_end) {
  const LaneValues strength = LaneDots(proposal_.force, proposal_.force).sqrt();
  const LaneValues limit = (2 * tuning_.typical_force * steps).max(kWallKick);
  const Eigen::Array<bool, 1, kLanes> in_wall = steps * strength > limit;
  // The half kicks at either end are capped instead, so that a chain in a wall can leave it.
  const LaneValues amount =
      at_end ? LaneValues(0.5 * in_wall.select(limit / strength, steps))
             : in_wall.select(-2 * LaneDots(momentum_, proposal_.force) / strength.square(), steps);
  momentum_.array() += proposal_.force.array().rowwise() * amount;
  return in_wall;
}

void Chains::Move(bool adapt) {
  // Rounding at random keeps the mean step where the tuning wants it.
  const int count =
      std::clamp(static_cast<int>(kDuration / tuning_.step + randoms_[0].Uniform()), 1, kMostSteps);
  const double length = std::min(kDuration / count, 2 * tuning_.step);
  const LaneValues steps = length * (1 + kJitter * (2 * DrawUniform() - 1));
  const LaneValues cosine = steps.cos(), sine = steps.sin();
  DrawNormal(momentum_);
  const LaneValues energy = 0.5 * LaneDots(momentum_, momentum_) - now_.log_density;

  proposal_ = now_;
  Eigen::Array<bool, 1, kLanes> in_wall = Kick(steps, true);
  for (int step = 1; step <= count; ++step) {
    for (Eigen::Index i = 0; i < momentum_.rows(); ++i) {
      const LaneValues position = proposal_.position.row(i), momentum = momentum_.row(i);
      proposal_.position.row(i) = cosine * position + sine * momentum;
      momentum_.row(i) = cosine * momentum - sine * position;
    }
    Evaluate(proposal_);
    in_wall = Kick(steps, step == count);
  }

  const LaneValues error = 0.5 * LaneDots(momentum_, momentum_) - proposal_.log_density - energy;
  const LaneValues acceptance = error.isFinite().select((-error).min(0).exp(), 0);
  const LaneValues draws = DrawUniform();
  for (int lane = 0; lane < kLanes; ++lane) {
    if (draws[lane] < acceptance[lane]) now_.CopyLane(lane, proposal_, lane);
  }
  if (adapt) {
    Adapt(acceptance);
  } else {
    divergences_ +=
        static_cast<int>((!error.isFinite() || (error > kDivergentError && !in_wall)).count());
  }
}

void Chains::Adapt(const LaneValues& acceptance) {
  const double rate = 2 / std::sqrt(++adaptations_ + 2);
  tuning_.step = std::clamp(tuning_.step * std::exp(rate * (acceptance.mean() - kAcceptance)),
                            1e-3 * kDuration, kDuration);
  LaneValues strengths = LaneDots(now_.force, now_.force).sqrt();
  std::ranges::nth_element(strengths, strengths.begin() + kLanes / 2);
  tuning_.typical_force =
      std::lerp(tuning_.typical_force, strengths[kLanes / 2], std::max(1.0 / adaptations_, 0.1));
}

void Chains::Reframe(std::shared_ptr<const Frame> frame, const LaneMatrix& positions) {
  frame_ = std::move(frame);
  now_.position = positions;
  Evaluate(now_);
  adaptations_ = 0;
}

void Chains::RescueStragglers() {
  Eigen::Index best = 0;
  const double least =
      now_.log_density.isFinite().select(now_.log_density, -HUGE_VAL).maxCoeff(&best) -
      2 * PlausibleDrop(now_.position.rows());
  for (int lane = 0; lane < kLanes; ++lane) {
    if (!(now_.log_density[lane] >= least)) now_.CopyLane(lane, now_, static_cast<int>(best));
  }
}

}  // namespace ird
