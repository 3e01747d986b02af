#include "core/inference/density.h"

#include <utility>

#include "base/status.h"
#include "core/compute/kernels.h"
#include "core/compute/random.h"
#include "core/mdp/checks.h"

namespace ird {
namespace {

constexpr int kDrawnAlternatives = 200;

// Sample-Z's alternative proxies, by row: the caller's, or else draws from the zero-mean prior.
absl::StatusOr<Matrix> Alternatives(const Evidence& evidence, InferenceOptions options) {
  const std::vector<std::string>& names = evidence.names;
  if (options.alternative_proxies.empty()) {
    options.prior_kind = PriorKind::kZeroMean;
    IRD_ASSIGN_OR_RETURN(const Prior prior, MakePrior(evidence, options));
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

}  // namespace

absl::StatusOr<Density> Density::Create(const Evidence& evidence, const Prior& prior,
                                        const InferenceOptions& options, const Context& context) {
  Density density;
  density.prior_mean_ = prior.mean;
  const Matrix inverse = prior.root.triangularView<Eigen::Lower>().solve(
      Matrix::Identity(prior.root.rows(), prior.root.cols()));
  density.prior_precision_ = std::make_shared<Matrix>(Multiply(inverse.transpose(), inverse));
  density.picks_ = PickLikelihood(evidence, prior);
  Matrix alternatives;
  if (options.normalizer == Normalizer::kSample) {
    IRD_ASSIGN_OR_RETURN(alternatives, Alternatives(evidence, options));
  }
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    const Observation& observation = *evidence.observations[index];
    const WrittenReward* written = observation.written();
    if (written == nullptr) continue;
    IRD_ASSIGN_OR_RETURN(SoftSweep sweep, SoftSweep::Create(written->training,
                                                            written->training.features(), context));
    Term term{.positions = Positions(observation.names(), evidence.names),
              .beta = options.beta_or_default(),
              .observed = written->totals,
              .sweep = std::move(sweep)};
    // Rescale, so that worlds' different rationalities are not taken for different rewards.
    if (options.has_default_prior()) {
      term.scale = observation.rationality /
                   (evidence.training->rationality * evidence.training->unit_rates[index]);
    }
    if (alternatives.rows() > 0) {
      // The prior is already in the agent's units.
      const double unit = options.alternative_proxies.empty() ? 1 : observation.rationality;
      IRD_ASSIGN_OR_RETURN(const SoftSweep::Agents agents,
                           term.sweep.RunAll(unit * alternatives(kAll, term.positions), context));
      term.rivals = Matrix::Zero(agents.totals.rows() + 1, agents.totals.cols());
      term.rivals.bottomRows(agents.totals.rows()) =
          term.beta * (agents.totals.rowwise() - term.observed.transpose());
      term.rivals_transposed = term.rivals.transpose();
    }
    density.terms_.push_back(std::move(term));
  }
  return density;
}

Density Density::WithoutPicks() const {
  Density copy = *this;
  copy.picks_ = {};
  return copy;
}

LaneValues Density::Evaluate(const LaneMatrix& weights, const Context& context,
                             LaneMatrix& gradient) {
  point_ = (-weights).colwise() + prior_mean_;
  Multiply(*prior_precision_, point_, gradient);
  LaneValues log_density = -0.5 * LaneDots(point_, gradient);
  for (Term& term : terms_) {
    const Eigen::Index size = std::ssize(term.positions);
    point_.resize(size, kLanes);
    for (Eigen::Index f = 0; f < size; ++f)
      point_.row(f) = term.scale * weights.row(term.positions[f]);
    log_density +=
        term.rivals.rows() == 0 ? MaxEntLikelihood(term, context) : SampleLikelihood(term, context);
    for (Eigen::Index f = 0; f < size; ++f)
      gradient.row(term.positions[f]) += term.scale * slope_.row(f);
  }
  if (!picks_.empty()) {
    Multiply(picks_.rivals(), weights, scores_);
    log_density += picks_.LogLikelihood(scores_);
    picks_.AddGradient(gradient);
  }
  return log_density;
}

// β (w·φ̃ - log Z(w)): the paper's Eq. 4.
LaneValues Density::MaxEntLikelihood(Term& term, const Context& context) {
  const SoftSweep::Batch& agent = term.sweep.Run(point_, context);
  slope_ = -term.beta * (agent.totals.colwise() - term.observed);
  return term.beta * (term.observed.transpose().lazyProduct(point_).array() - agent.log_partition);
}

// -log Σ exp(β w·(φ - φ̃)) over the rivals and w's own agent: the paper's Eq. 3.
LaneValues Density::SampleLikelihood(Term& term, const Context& context) {
  // The gradient of w·φ_w is φ_w + (∇²log Z) w, and the second term is a finite difference along w.
  // Its small error affects only the proposals: acceptance uses the exact density.
  constexpr double kStretch = 1e-6;
  const LaneMatrix totals = term.sweep.Run(point_, context).totals;
  LaneMatrix own_slope = term.beta * (totals.colwise() - term.observed);
  const LaneValues own_score = LaneDots(point_, own_slope);
  own_slope +=
      term.beta / kStretch * (term.sweep.Run((1 + kStretch) * point_, context).totals - totals);

  Multiply(term.rivals, point_, scores_);
  const LaneValues largest = scores_.colwise().maxCoeff().array().max(own_score);
  scores_.array().rowwise() -= largest;
  ExpInPlace(absl::MakeSpan(scores_.data(), scores_.size()));
  Multiply(term.rivals_transposed, scores_, slope_);
  const LaneValues own = (own_score - largest).exp();
  const LaneValues sum = scores_.colwise().sum().array() + own;
  slope_.array() += own_slope.array().rowwise() * own;
  slope_.array().rowwise() /= -sum;
  return -largest - sum.log();
}

}  // namespace ird
