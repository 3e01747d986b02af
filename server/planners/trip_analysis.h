// Queues background jobs that find the unfamiliar ground which stopped or diverted a robot, and
// record it as encounters. These do nothing for a request without a deployment.
#pragma once

#include <memory>
#include <optional>

#include "server/planners/episodes.h"
#include "server/planners/routers.h"

namespace ird::server {

// Also records the trip, for previews of answers. If `route` is null, the job finds one.
void QueueRouteAnalysis(Call& call, const Setting& setting,
                        std::shared_ptr<const SharedRouter> router, const Robot& robot,
                        const SensedMap& map, const Trip& trip, const Route* route = nullptr);

// `path` is what the robot will do in `world`, or none if the fence has stopped it.
void QueueEpisodeAnalysis(Call& call, const Setting& setting, const Episode& episode,
                          const Mdp& world, std::optional<Path> path);

}  // namespace ird::server
