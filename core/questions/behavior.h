// What the robot would do under each choice of a question, for the designer to judge.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/routing/router.h"

namespace ird {

struct Behavior {
  std::vector<int32_t> states;
  Vector totals;       // The feature totals along `states`.
  bool camps = false;  // Whether the route ends short of its goal, on terrain that pays.
};

// The likeliest path of the best policy for each row of `choices`.
absl::StatusOr<std::vector<Behavior>> ShowEpisodes(const Mdp& mdp, const Matrix& choices,
                                                   const Context& context);

// The cheapest route under each row of `choices`, for a robot of `radius`. If there is no `trip`,
// or its routes cross no ground that the choices price differently, looks for a trip that does.
absl::StatusOr<std::vector<Behavior>> ShowRoutes(const std::shared_ptr<const Site>& site,
                                                 const Matrix& choices,
                                                 const std::optional<Trip>& trip, double radius,
                                                 const Context& context);

}  // namespace ird
