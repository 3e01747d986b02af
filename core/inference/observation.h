// A proxy reward as evidence: what the agent that the designer pictured does in the training MDP.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/site.h"

namespace ird {

struct Choice {
  std::vector<NamedValues> rejected;
  double beta = 1;
};

struct Proxy {
  LiteralReward reward;
  std::optional<double> rationality;  // Unset: chosen so that the reward's units do not matter.
  std::optional<Choice> choice;       // Set where it was picked from a list, not written.
};

// Vectors are in the order of `training->features().names()`.
struct Observation {
  std::shared_ptr<const Mdp> training;  // The proxy's own MDP, or for a site the coarse one.
  std::optional<CoarseSite> site;
  double rationality = 1;
  std::optional<Vector> weights;  // As written, unless the proxy is a table.

  Vector totals;  // The agent's expected feature totals.
  double length = 0;
  double log_partition = 0;

  // The kinds of training state: their features, how many there are and the proxy's reward there.
  Matrix seen;
  Vector seen_counts;
  Vector seen_rewards;

  // For a choice: the totals of each rejected proxy's agent.
  Matrix rejected_totals;
  double choice_beta = 1;

  bool is_written() const { return rejected_totals.rows() == 0; }
  const std::vector<std::string>& names() const { return training->features().names(); }
};

using Observations = std::vector<std::shared_ptr<const Observation>>;

// Without the choices.
Observations Written(Observations observations);

// Refusals name fields as the API's ProxyReward message does.
absl::StatusOr<Observation> Observe(const std::shared_ptr<const Mdp>& mdp, const Proxy& proxy,
                                    const Context& context);

}  // namespace ird
