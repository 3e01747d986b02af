// A proxy reward as evidence: a reward written for an episode, a price list, or a pick from a list.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/world.h"

namespace ird {

// The rest of the list from which a proxy was picked. Pick explains `beta` and `slip_rate`.
struct Choice {
  std::vector<NamedValues> rejected;
  std::optional<double> beta;
  std::optional<double> slip_rate;
};

struct Proxy {
  LiteralReward reward;
  std::optional<double> rationality;  // Unset: chosen so that the reward's units do not matter.
  std::optional<Choice> choice;       // Set where it was picked from a list, not written.
  bool price_list = false;            // On a site, every written proxy is one.
  bool unnamed_are_zero = false;      // The paper's reading of a feature that has no weight.
};

// The three kinds of evidence follow. Their feature vectors are ordered as Observation::names().

// The designer pictured a maximum-entropy agent that follows this reward.
struct WrittenReward {
  Mdp training;    // Without the cells that were left out.
  Vector weights;  // As written, or those that fit a table best.
  bool is_table = false;
  Vector rewards;     // The proxy's reward for each row of Observation::seen.
  Vector totals;      // The agent's expected feature totals.
  double length = 0;  // The agent's expected total length.
  double log_partition = 0;
};

// What a unit of each feature earns per unit of length, measured from the goal's reward.
struct PriceList {
  NamedValues prices;
  std::vector<std::string> unmapped;  // Classes of terrain that the list names and its map lacks.
};

// The designer preferred one behaviour to the others.
struct Pick {
  Vector totals;
  Matrix rejected_totals;
  double beta = 1;       // The inverse temperature of the softmax over the behaviours' returns.
  double slip_rate = 0;  // The chance that the pick was made at random.
  double log_partition = 0;
};

struct Observation {
  // The kinds of state that the designer had in view, and how many places are of each.
  FeatureRows seen;
  Vector counts;
  std::vector<std::string> layers;    // As in Site.
  std::vector<std::string> unpriced;  // Features of the world about which the proxy is silent.
  double rationality = 1;
  std::variant<PriceList, WrittenReward, Pick> evidence;

  const std::vector<std::string>& names() const { return seen.names; }
  // Each returns null unless the observation is of that kind.
  const WrittenReward* written() const { return std::get_if<WrittenReward>(&evidence); }
  const PriceList* price_list() const { return std::get_if<PriceList>(&evidence); }
  const Pick* pick() const { return std::get_if<Pick>(&evidence); }
};

using Observations = std::vector<std::shared_ptr<const Observation>>;

// Whether observing `proxy` takes sweeps over the world's episodes.
bool NeedsEpisodes(const World& world, const Proxy& proxy);

// Refusals name fields as the API's ProxyReward message does.
absl::StatusOr<Observation> Observe(const World& world, const Proxy& proxy, const Context& context);

// The median of `best` - reward over the places where that is positive, or 1 if there are none.
double TypicalShortfall(const Vector& rewards, const Vector& counts, double best);

}  // namespace ird
