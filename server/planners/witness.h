// Has the fleet find out, in the background, what the fence did to a robot on a deployment. Without
// a deployment, these do nothing.
#pragma once

#include <memory>
#include <optional>

#include "server/planners/episodes.h"
#include "server/planners/routers.h"

namespace ird::server {

// With no `route`, one is found.
void WitnessRoute(Call& call, const Setting& setting, std::shared_ptr<const SharedRouter> router,
                  const Robot& robot, const SensedMap& map, const Trip& trip,
                  const Route* route = nullptr);

// `path` is what the robot will do in `world`, or none if the fence has stopped it.
void WitnessEpisode(Call& call, const Setting& setting, const Episode& episode, const Mdp& world,
                    std::optional<Path> path);

}  // namespace ird::server
