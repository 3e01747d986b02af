#include "server/admission/cost.h"

#include "base/status.h"

namespace ird::server {

absl::StatusOr<Mdp> AdmitEpisodes(const World& world, int64_t most) {
  IRD_ASSIGN_OR_RETURN(Mdp mdp, world.episodes());
  if (mdp.transition_count() * mdp.horizon() <= most) return mdp;
  return absl::ResourceExhaustedError(
      absl::StrCat(mdp.transition_count(), " transitions times a horizon of ", mdp.horizon(),
                   " is over the limit of ", most, ": shorten the horizon",
                   mdp.grid() != nullptr ? ", or use the grid as a site, with routes" : ""));
}

}  // namespace ird::server
