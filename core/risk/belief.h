// A posterior, and the fence round the ground that it rests on.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/risk/fence.h"

namespace ird {

struct Belief {
  // Refusals name fields as the API's Posterior message does.
  static absl::StatusOr<Belief> Create(std::shared_ptr<const Posterior> posterior,
                                       const Limits& limits, const Context& context);

  // Returns the features of a world that no training state had and that have no price.
  std::vector<std::string> UnseenFeatures(const FeatureTable& features) const;

  std::shared_ptr<const Posterior> posterior;
  std::optional<Fence> fence;  // None if the posterior rests on picks alone.
};

}  // namespace ird
