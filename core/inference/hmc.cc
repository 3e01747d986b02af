#include "core/inference/hmc.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ird {
namespace {

// The length of a trajectory. If the fit were exact, a quarter turn (π/2) would give an independent
// draw. A little more makes up for rejections.
constexpr double kDuration = 1.7;
// Steps vary at random by up to this share, to avoid periodic orbits.
constexpr double kJitter = 0.35;
constexpr double kAcceptance = 0.75;  // The acceptance rate that the step size is tuned to.
constexpr int kMostSteps = 200;
// A kick that is harder than this, and than twice the typical kick, is taken to be a wall.
constexpr double kWallKick = 2;
constexpr double kDivergentError = 1000;  // A trajectory with a larger energy error has diverged.

// How far below the mode, in log density, a draw may plausibly lie.
double PlausibleDrop(Eigen::Index dimensions) { return dimensions + 10.0; }

LaneValues KineticEnergy(const LaneMatrix& momentum) { return 0.5 * LaneDots(momentum, momentum); }

LaneValues Acceptance(const LaneValues& error) {
  return error.isFinite().select((-error).min(0).exp(), 0);
}

}  // namespace

Frame::Frame(Gaussian gaussian, Flags exact_axes)
    : fit(std::move(gaussian)),
      root_transposed(fit.root.transpose()),
      exact(std::move(exact_axes)) {}

void Chains::State::CopyLane(int lane, const State& other, int other_lane) {
  position.col(lane) = other.position.col(other_lane);
  weights.col(lane) = other.weights.col(other_lane);
  gradient.col(lane) = other.gradient.col(other_lane);
  force.col(lane) = other.force.col(other_lane);
  log_density[lane] = other.log_density[other_lane];
  jumped.col(lane) = other.jumped.col(other_lane);
}

Chains::Chains(Density density, std::optional<Jumps> jumps, std::shared_ptr<const Frame> frame,
               int64_t seed, int batch, const Context& context)
    : density_(std::move(density)),
      jumps_(std::move(jumps)),
      frame_(std::move(frame)),
      context_(context) {
  for (int lane = 0; lane < kLanes; ++lane)
    randoms_.emplace_back(seed, "chain", batch * kLanes + lane);
  now_.position.setZero(frame_->fit.root.cols(), kLanes);
  now_.jumped.setZero(frame_->fit.root.rows(), kLanes);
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
  if (jumps_) state.weights += state.jumped;
  state.log_density = density_.Evaluate(state.weights, context_, weight_gradient_);
  Multiply(frame_->root_transposed, weight_gradient_, state.gradient);
  state.force = state.gradient + state.position;
  gradient_count_ += kLanes;
}

void Chains::DrawNormal(LaneMatrix& values) {
  values.resize(frame_->fit.root.cols(), kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (double& value : values.col(lane)) value = randoms_[lane].Normal();
  }
}

LaneValues Chains::DrawUniform() {
  LaneValues values;
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = randoms_[lane].Uniform();
  return values;
}

void Chains::DriftUnderFit(const LaneValues& steps) {
  const LaneValues cosines = steps.cos(), sines = steps.sin();
  for (Eigen::Index i = 0; i < momentum_.rows(); ++i) {
    auto position = proposal_.position.row(i).array(), momentum = momentum_.row(i).array();
    if (frame_->exact[i]) {
      const LaneValues before = position;
      position = cosines * before + sines * momentum;
      momentum = cosines * momentum - sines * before;
    } else {
      momentum -= 0.5 * steps * position;
      position += steps * momentum;
      momentum -= 0.5 * steps * position;
    }
  }
}

Chains::LaneFlags Chains::Kick(const LaneValues& steps, bool at_end) {
  const LaneMatrix& force = proposal_.force;
  const LaneValues strength = LaneDots(force, force).sqrt();
  // Only the part of the force along the posterior's gradient can be a wall. Far out where the
  // posterior is flat, the force is large merely because it cancels the reference's pull.
  const LaneValues push = (LaneDots(force, proposal_.gradient) / strength).min(strength);
  const LaneValues limit = (2 * tuning_.typical_force * steps).max(kWallKick);
  LaneFlags in_wall = steps * push > limit;
  // The half kicks at the ends of a trajectory are capped and never reflect, so that a chain inside
  // a wall can leave it.
  const LaneValues amount =
      at_end ? LaneValues(0.5 * in_wall.select(limit / strength, steps))
             : in_wall.select(-2 * LaneDots(momentum_, force) / strength.square(), steps);
  momentum_.array() += force.array().rowwise() * amount;
  return in_wall;
}

void Chains::Move(bool adapt) {
  if (jumps_) {
    now_.jumped += jumps_->Move(now_.weights, randoms_);
    Evaluate(now_);
  }
  // Rounding at random keeps the mean step where the tuning wants it.
  const int count =
      std::clamp(static_cast<int>(kDuration / tuning_.step + randoms_[0].Uniform()), 1, kMostSteps);
  const double length = std::min(kDuration / count, 2 * tuning_.step);
  const LaneValues steps = length * (1 + kJitter * (2 * DrawUniform() - 1));
  DrawNormal(momentum_);
  const LaneValues energy = KineticEnergy(momentum_) - now_.log_density;

  proposal_ = now_;
  LaneFlags in_wall = Kick(steps, true);
  for (int step = 1; step <= count; ++step) {
    DriftUnderFit(steps);
    Evaluate(proposal_);
    in_wall = Kick(steps, step == count);
  }

  const LaneValues error = KineticEnergy(momentum_) - proposal_.log_density - energy;
  const LaneFlags accepted = DrawUniform() < Acceptance(error);
  for (int lane = 0; lane < kLanes; ++lane) {
    if (accepted[lane]) now_.CopyLane(lane, proposal_, lane);
  }
  if (adapt) return Adapt(error);
  const LaneFlags diverged = !error.isFinite() || (error > kDivergentError && !in_wall);
  divergences_ += static_cast<int>(diverged.count());
}

void Chains::Adapt(const LaneValues& error) {
  const double rate = 2 / std::sqrt(++adaptations_ + 2);
  tuning_.step =
      std::clamp(tuning_.step * std::exp(rate * (Acceptance(error).mean() - kAcceptance)),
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
