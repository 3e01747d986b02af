// A posterior applied to the features of one world, and the fence round what is unfamiliar there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/inference/posterior.h"
#include "core/mdp/features.h"

namespace ird {

// Everything is in the order of the world's features. A `row` is any vector of them, so that cells
// which a robot senses later can be judged too.
class Belief {
 public:
  // Features that the posterior lacks get draws from the prior, seeded by the posterior and the
  // name, and scaled by their `magnitudes` in this world.
  static absl::StatusOr<Belief> Create(std::shared_ptr<const Posterior> posterior,
                                       const std::vector<std::string>& names,
                                       const Vector& magnitudes);
  static absl::StatusOr<Belief> Create(std::shared_ptr<const Posterior> posterior,
                                       const FeatureTable& features);

  const Posterior& posterior() const { return *posterior_; }
  const std::vector<std::string>& names() const { return names_; }
  const Matrix& weights() const { return weights_; }  // Sample by feature.
  // Each sample's reward for the best training state; 0 without a written proxy.
  const Vector& best_rewards() const { return best_rewards_; }

  // Present in this world, but on no training state.
  const std::vector<std::string>& UnseenFeatures() const { return unseen_; }

  // The rest needs a written proxy. This is the refusal where there is none.
  absl::Status CheckFence() const;

  // Of each row's reward, measured from the best training state's.
  Vector Deviations(const Matrix& rows) const;
  double familiar_limit() const { return posterior_->familiar_limit(); }
  std::vector<uint8_t> Unfamiliar(const Matrix& rows) const;
  // The features that make `row` unfamiliar, the most to blame first.
  std::vector<std::string> Blame(const Vector& row) const;

 private:
  // The variance of w·(φ - φ*), as a function of this world's φ.
  struct Variance {
    Matrix square;
    Vector linear;
    double constant = 0;

    Vector Of(const Matrix& rows) const;
  };

  Belief() = default;

  Variance VarianceUnder(const Matrix& covariance, const Vector& magnitudes) const;

  std::shared_ptr<const Posterior> posterior_;
  std::vector<std::string> names_;
  Matrix weights_;
  Vector best_rewards_;
  std::vector<int> positions_;  // Of each feature in the posterior, or -1.
  std::vector<std::string> unseen_;
  Variance variance_;
  std::optional<Variance> written_variance_;  // Before any answers.
};

}  // namespace ird
