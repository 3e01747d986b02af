// A line of posteriors, each resting on one answer more than the last.
//
// A pick is stored before anything is inferred from it, under an id that follows from the
// posterior that it was asked of. So a run that was interrupted finds its picks again. Prices are
// never taken up by another run, so a designer can go back and price something else.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "ird/client.h"

namespace ird::cli {

// The observation that the designer picked choice `pick`, counted from 0.
v1::ProxyReward AnswerOf(const v1::Question& question, int pick);

// Infers again from the proxies, options and limits of `parent`, as changed by the caller. After
// "outdoor" comes "outdoor-v2", and so on.
absl::StatusOr<v1::Posterior> InferNextVersion(const Client& client, const v1::Posterior& parent);

class Interview {
 public:
  Interview(Client client, v1::Posterior posterior)
      : client_(std::move(client)), posterior_(std::move(posterior)) {}

  const v1::Posterior& posterior() const { return posterior_; }

  // Moves past the picks about `mdp` that earlier runs stored.
  absl::Status Resume(const std::string& mdp);
  // These store an answer about `mdp`, and move to the posterior that rests on it too.
  absl::Status RecordPick(const std::string& mdp, const v1::ProxyReward& pick);
  absl::StatusOr<v1::ProxyReward> RecordPrices(const std::string& mdp, const v1::Weights& prices);
  // Finds the version that has the proxies, options and limits of `wanted`, or makes it.
  absl::Status MoveTo(const v1::Posterior& wanted);

 private:
  std::string AnswerId() const;
  absl::Status MovePast(const std::string& answer);

  Client client_;
  v1::Posterior posterior_;
};

}  // namespace ird::cli
