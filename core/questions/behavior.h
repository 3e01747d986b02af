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
  Vector totals;       // Of the features along them.
  bool camps = false;  // A route that ends short of its goal, on terrain that pays.
};

// The likeliest path of the best policy for each row of `choices`.
absl::StatusOr<std::vector<Behavior>> ShowEpisodes(const Mdp& mdp, const Matrix& choices,
                                                   const Context& context);

// The cheapest route under each, for a robot of `radius`. Where there is no `trip`, or it goes
// nowhere near the ground that the choices price differently, finds one that does.
absl::StatusOr<std::vector<Behavior>> ShowRoutes(const std::shared_ptr<const Site>& site,
                                                 const Matrix& choices,
                                                 const std::optional<Trip>& trip, double radius,
                                                 const Context& context);

}  // namespace ird
