// A line of posteriors, each resting on one answer more than the last.
//
// An answer is stored before anything is inferred from it, under an id that follows from the
// posterior that it was asked of. So a run that was interrupted finds its answers again.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "ird/client.h"

namespace ird::cli {

// The observation that the designer picked choice `pick`, counted from 0.
v1::ProxyReward AnswerOf(const v1::Question& question, int pick);

// Infers from `proxies` with the options of `parent`. After "outdoor" comes "outdoor-v2", and so
// on.
absl::StatusOr<v1::Posterior> InferNextVersion(const Client& client, const v1::Posterior& parent,
                                               const std::vector<std::string>& proxies);

class Interview {
 public:
  Interview(Client client, v1::Posterior posterior)
      : client_(std::move(client)), posterior_(std::move(posterior)) {}

  const v1::Posterior& posterior() const { return posterior_; }

  // Moves past the answers about any of `mdps` that earlier runs stored.
  absl::Status Resume(const std::vector<std::string>& mdps);
  // Stores `answer` about `mdp`, and moves to the posterior that rests on it too.
  absl::Status Record(const std::string& mdp, const v1::ProxyReward& answer);

 private:
  std::string AnswerId() const;
  absl::Status MovePast(const std::string& answer);

  Client client_;
  v1::Posterior posterior_;
};

}  // namespace ird::cli
