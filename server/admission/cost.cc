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

int64_t PlanBytes(const Mdp& mdp, int policies) {
  const int64_t padded_states = mdp.state_count() + 128;
  const int64_t policy = padded_states * mdp.horizon() * (mdp.action_count() > 256 ? 2 : 1);
  // Rewards and visits by state and action, and a few vectors by state.
  const int64_t tables = padded_states * (24 * mdp.action_count() + 64);
  return policies * policy + tables + 64 * int64_t{mdp.horizon()};
}

}  // namespace ird::server
