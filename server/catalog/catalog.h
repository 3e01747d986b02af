// Turns the resources that a request names into shared, immutable core objects. Every name is
// looked up in the store, so while the database answers, a resource that another replica deleted
// and made again is never served stale.
#pragma once

#include <memory>
#include <string>

#include "core/mdp/world.h"
#include "core/risk/belief.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/posterior.pb.h"
#include "server/call.h"

namespace ird::server {

struct StoredWorld {
  std::shared_ptr<const World> world;
  std::string uid;  // Empty for an inline world.
};

struct StoredPosterior {
  std::shared_ptr<const Belief> belief;
  std::string uid;
};

// A malformed name is INVALID_ARGUMENT on `field`; a name that is not stored is NOT_FOUND.
absl::StatusOr<StoredWorld> LoadWorld(Call& call, absl::string_view name, absl::string_view field);
absl::StatusOr<StoredPosterior> LoadPosterior(Call& call, absl::string_view name,
                                              absl::string_view field);

// The same by name and uid. Once the object is cached, these do not touch the store.
absl::StatusOr<StoredWorld> LoadWorld(Call& call, const Reference& reference);
absl::StatusOr<StoredPosterior> LoadPosterior(Call& call, const Reference& reference);

// Refusals name fields within `field`. With a `uid`, the world is cached under it.
absl::StatusOr<StoredWorld> MakeWorld(Call& call, const v1::Mdp& mdp, absl::string_view field,
                                      const std::string& uid = "");

// The evidence that `proxy` gives in `world`, cached under `uid`. Refusals name fields within
// `proxy_reward`.
absl::StatusOr<std::shared_ptr<const Observation>> BuildObservation(Call& call,
                                                                    const StoredWorld& world,
                                                                    const v1::ProxyReward& proxy,
                                                                    const std::string& uid);
absl::StatusOr<std::shared_ptr<const Observation>> LoadObservation(Call& call,
                                                                   const Reference& proxy);

// Cached under `uid`. Refusals name fields of the Posterior message.
absl::StatusOr<std::shared_ptr<const Belief>> BuildBelief(Call& call, Evidence evidence,
                                                          const v1::Posterior& message,
                                                          const Matrix& samples,
                                                          const std::string& uid);

// A request's `reward`.
struct Reward {
  std::shared_ptr<const Belief> belief;  // Null where the reward is literal.
  std::string posterior_uid;
  LiteralReward literal;  // Not yet checked against any world: TabulateReward does that.
};

absl::StatusOr<Reward> ResolveReward(Call& call, const v1::Reward& reward);

}  // namespace ird::server
