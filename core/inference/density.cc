#include "core/inference/density.h"

#include <Eigen/LU>
#include <utility>

#include "base/status.h"
#include "core/compute/kernels.h"
#include "core/compute/random.h"
#include "core/mdp/checks.h"

namespace ird {
namespace {

constexpr int kDrawnAlternatives = 200;

// Sample-Z's other proxies, by feature: as written, or else drawn from the prior.
absl::StatusOr<Matrix> Alternatives(const std::vector<std::string>& names, const Gaussian& prior,
                                    const InferenceOptions& options) {
  if (options.alternative_proxies.empty()) {
    Random random(options.seed, "alternatives");
    const Matrix normal =
        Matrix::NullaryExpr(kDrawnAlternatives, prior.mean.size(), [&] { return random.Normal(); });
    return (Multiply(normal, Matrix(prior.root.transpose())).rowwise() + prior.mean.transpose())
        .eval();
  }
  Matrix weights(options.alternative_proxies.size(), names.size());
  for (int i = 0; i < weights.rows(); ++i) {
    const std::string field = absl::StrCat("options.alternative_proxies[", i, "].values");
    IRD_ASSIGN_OR_RETURN(weights.row(i), AlignByName(options.alternative_proxies[i], names, field));
  }
  return weights;
}

// A site's goal has no features, yet a trip that is shorter spends the time saved there. Unless
// that time counts as spent on `best`, answers would be about a constant that training left free,
// and not about prices. Returns the differences of `totals` over all the features.
Matrix MeasureFromGoal(const Observation& choice, const Matrix& totals,
                       const std::vector<int>& positions, const Vector& best) {
  const Matrix ground = choice.seen.topRows(choice.seen.rows() - 1);
  const Vector lengths = totals * ConstantWeights(ground, Vector::Ones(ground.rows()));
  return Widen(totals, positions, static_cast<int>(best.size())) - lengths * best.transpose();
}

}  // namespace

absl::StatusOr<Density> Density::Create(const Observations& observations,
                                        const std::vector<std::string>& names, const Vector& best,
                                        const Gaussian& prior, const InferenceOptions& options,
                                        const Context& context) {
  Density density;
  density.prior_mean_ = prior.mean;
  // Rows in very different units would mislead the pivoting.
  const Vector units = prior.root.rowwise().norm().cwiseInverse();
  const Matrix inverse = (units.asDiagonal() * prior.root).inverse() * units.asDiagonal();
  density.prior_precision_ = std::make_shared<Matrix>(Multiply(inverse.transpose(), inverse));
  Matrix alternatives;
  if (options.normalizer == Normalizer::kSample) {
    IRD_ASSIGN_OR_RETURN(alternatives, Alternatives(names, prior, options));
  }
  for (const auto& observation : observations) {
    Term term{
        .positions = Positions(observation->names(), names),
        .beta = observation->is_written() ? options.beta_or_default() : observation->choice_beta,
        .observed = observation->totals};
    Matrix totals = observation->rejected_totals;
    if (observation->is_written()) {
      term.sweep.emplace(*observation->training, observation->training->features());
      if (alternatives.rows() > 0) {
        // The prior is already in the agent's units.
        const double unit = options.alternative_proxies.empty() ? 1 : observation->rationality;
        IRD_ASSIGN_OR_RETURN(
            SoftSweep::Agents agents,
            term.sweep->RunAll(unit * alternatives(Eigen::all, term.positions), context));
        totals = std::move(agents.totals);
      }
    }
    if (totals.rows() > 0) {
      term.rivals = Matrix::Zero(totals.rows() + 1, totals.cols());
      term.rivals.bottomRows(totals.rows()) =
          term.beta * (totals.rowwise() - term.observed.transpose());
      if (observation->site && !observation->is_written()) {
        term.rivals = MeasureFromGoal(*observation, term.rivals, term.positions, best);
        term.positions = Positions(names, names);
      }
      term.rivals_transposed = term.rivals.transpose();
    }
    density.terms_.push_back(std::move(term));
  }
  return density;
}

LaneValues Density::Evaluate(const LaneMatrix& weights, const Context& context,
                             LaneMatrix& gradient) {
  point_ = (-weights).colwise() + prior_mean_;
  Multiply(*prior_precision_, point_, gradient);
  LaneValues log_density = -0.5 * LaneDots(point_, gradient);
  for (Term& term : terms_) {
    const Eigen::Index size = std::ssize(term.positions);
    point_.resize(size, kLanes);
    for (Eigen::Index f = 0; f < size; ++f) point_.row(f) = weights.row(term.positions[f]);
    log_density +=
        term.rivals.rows() == 0 ? MaxEntLikelihood(term, context) : ListLikelihood(term, context);
    for (Eigen::Index f = 0; f < size; ++f) gradient.row(term.positions[f]) += slope_.row(f);
  }
  return log_density;
}

// β (w·φ̃ - log Z(w)): the paper's Eq. 4.
LaneValues Density::MaxEntLikelihood(Term& term, const Context& context) {
  const SoftSweep::Batch& agent = term.sweep->Run(point_, context);
  slope_ = -term.beta * (agent.totals.colwise() - term.observed);
  return term.beta * (term.observed.transpose().lazyProduct(point_).array() - agent.log_partition);
}

// -log Σ exp(β w·(φ - φ̃)) over the rivals, and under Sample-Z (Eq. 3) also over w's own agent.
LaneValues Density::ListLikelihood(Term& term, const Context& context) {
  Multiply(term.rivals, point_, scores_);
  LaneValues own_score = LaneValues::Constant(-HUGE_VAL);
  LaneMatrix own_slope;
  if (term.sweep) {
    // The gradient of w·φ_w is φ_w + (∇²log Z) w, the last a difference along w. Its small error
    // only steers the proposals; what is accepted depends on the exact density.
    constexpr double kStretch = 1e-6;
    const LaneMatrix totals = term.sweep->Run(point_, context).totals;
    own_slope = term.beta * (totals.colwise() - term.observed);
    own_score = LaneDots(point_, own_slope);
    own_slope +=
        term.beta / kStretch * (term.sweep->Run((1 + kStretch) * point_, context).totals - totals);
  }
  const LaneValues largest = scores_.colwise().maxCoeff().array().max(own_score);
  scores_.array().rowwise() -= largest;
  ExpInPlace(absl::MakeSpan(scores_.data(), scores_.size()));
  Multiply(term.rivals_transposed, scores_, slope_);
  LaneValues sum = scores_.colwise().sum();
  if (term.sweep) {
    const LaneValues own = (own_score - largest).exp();
    slope_.array() += own_slope.array().rowwise() * own;
    sum += own;
  }
  slope_.array().rowwise() /= -sum;
  return -largest - sum.log();
}

}  // namespace ird
