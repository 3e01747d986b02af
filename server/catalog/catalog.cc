#include "server/catalog/catalog.h"

#include "server/admission/cost.h"
#include "server/catalog/records.h"
#include "server/convert/mdp.h"
#include "server/convert/posterior.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

// An observation shares the world's arrays. Holding the world keeps it in the cache, which would
// otherwise drop it and load a second copy.
struct HeldObservation : Observation {
  std::shared_ptr<const World> world;
};

// A stored resource that no longer validates is not the fault of the request that names it, so
// INVALID_ARGUMENT becomes FAILED_PRECONDITION.
template <typename T>
Shared<T> Stored(const Reference& reference, Shared<T> built) {
  if (!absl::IsInvalidArgument(built.status())) return built;
  return absl::FailedPreconditionError(absl::StrCat(
      reference.name, " is stored, but this release cannot use it: ", built.status().message()));
}

Shared<World> ConvertWorld(Call& call, const v1::Mdp& message) {
  IRD_ASSIGN_OR_RETURN(World world, ToWorld(message, call.context()));
  return std::make_shared<const World>(std::move(world));
}

Shared<HeldObservation> MakeObservation(Call& call, const StoredWorld& stored,
                                        const v1::ProxyReward& message) {
  IRD_ASSIGN_OR_RETURN(const Proxy proxy, ToProxy(message));
  if (NeedsEpisodes(*stored.world, proxy))
    IRD_RETURN_IF_ERROR(AdmitEpisodes(*stored.world, kMaxInferenceWork).status());
  IRD_ASSIGN_OR_RETURN(Observation observation, Observe(*stored.world, proxy, call.context()));
  return std::make_shared<const HeldObservation>(
      HeldObservation{std::move(observation), stored.world});
}

Shared<Belief> MakeBelief(Call& call, Evidence evidence, const v1::Posterior& message,
                          const Matrix& samples) {
  IRD_ASSIGN_OR_RETURN(const InferenceOptions options, ToOptions(message.options()));
  IRD_ASSIGN_OR_RETURN(auto posterior,
                       Posterior::Create(std::move(evidence), options, samples, call.context()));
  IRD_ASSIGN_OR_RETURN(Belief belief,
                       Belief::Create(std::move(posterior), ToLimits(message), call.context()));
  return std::make_shared<const Belief>(std::move(belief));
}

Shared<Belief> ReadPosterior(Call& call, const Reference& reference) {
  v1::Posterior message;
  IRD_ASSIGN_OR_RETURN(const std::vector<Reference> dependencies,
                       LoadResource(call, reference, message));
  Observations observations;
  for (const std::string& name : message.proxy_rewards()) {
    const auto proxy = std::ranges::find(dependencies, name, &Reference::name);
    if (proxy == dependencies.end()) return Invalid("proxy_rewards", name, " is missing");
    IRD_ASSIGN_OR_RETURN(observations.emplace_back(), LoadObservation(call, *proxy));
  }
  IRD_ASSIGN_OR_RETURN(const RewardSamples samples, ToSamples(message.samples()));
  IRD_ASSIGN_OR_RETURN(Evidence evidence,
                       GatherEvidence(std::move(observations), samples.names, call.context()));
  return MakeBelief(call, std::move(evidence), message, samples.weights);
}

Shared<HeldObservation> ReadObservation(Call& call, const Reference& reference) {
  v1::ProxyReward message;
  IRD_ASSIGN_OR_RETURN(const std::vector<Reference> dependencies,
                       LoadResource(call, reference, message));
  if (dependencies.size() != 1) return Invalid("parent", "is missing");
  IRD_ASSIGN_OR_RETURN(const StoredWorld world, LoadWorld(call, dependencies.front()));
  // Records from before `unnamed_are_zero` existed gave unnamed features a weight of 0, except on
  // sites.
  if (!message.has_unnamed_are_zero()) message.set_unnamed_are_zero(!world.world->is_site());
  return MakeObservation(call, world, message);
}

}  // namespace

absl::StatusOr<StoredWorld> LoadWorld(Call& call, const Reference& reference) {
  IRD_ASSIGN_OR_RETURN(auto world,
                       call.Cached<World>(reference.uid, [&](Call& call) -> Shared<World> {
                         v1::Mdp message;
                         IRD_RETURN_IF_ERROR(LoadResource(call, reference, message).status());
                         return Stored(reference, ConvertWorld(call, message));
                       }));
  return StoredWorld{std::move(world), reference.uid};
}

absl::StatusOr<StoredWorld> LoadWorld(Call& call, absl::string_view name, absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Reference reference, FindResource(call, kMdps, name, field));
  return LoadWorld(call, reference);
}

absl::StatusOr<StoredPosterior> LoadPosterior(Call& call, absl::string_view name,
                                              absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Reference reference, FindResource(call, kPosteriors, name, field));
  return LoadPosterior(call, reference);
}

absl::StatusOr<StoredPosterior> LoadPosterior(Call& call, const Reference& reference) {
  IRD_ASSIGN_OR_RETURN(auto belief, call.Cached<Belief>(reference.uid, [&](Call& call) {
    return Stored(reference, ReadPosterior(call, reference));
  }));
  return StoredPosterior{std::move(belief), reference.uid};
}

Shared<Observation> LoadObservation(Call& call, const Reference& proxy) {
  return call.Cached<HeldObservation>(
      proxy.uid, [&](Call& call) { return Stored(proxy, ReadObservation(call, proxy)); });
}

absl::StatusOr<StoredWorld> MakeWorld(Call& call, const v1::Mdp& mdp, absl::string_view field,
                                      const std::string& uid) {
  IRD_ASSIGN_OR_RETURN(auto built, call.CachedInForeground<World>(uid, [&](Call& call) {
    return Within(field, ConvertWorld(call, mdp));
  }));
  return StoredWorld{std::move(built), uid};
}

Shared<Observation> BuildObservation(Call& call, const StoredWorld& world,
                                     const v1::ProxyReward& proxy, const std::string& uid) {
  return call.CachedInForeground<HeldObservation>(
      uid, [&](Call& call) { return Within("proxy_reward", MakeObservation(call, world, proxy)); });
}

Shared<Belief> BuildBelief(Call& call, Evidence evidence, const v1::Posterior& message,
                           const Matrix& samples, const std::string& uid) {
  return call.CachedInForeground<Belief>(
      uid, [&](Call& call) { return MakeBelief(call, std::move(evidence), message, samples); });
}

absl::StatusOr<Reward> ResolveReward(Call& call, const v1::Reward& reward) {
  if (reward.source_case() == v1::Reward::SOURCE_NOT_SET) {
    return Invalid("reward", "is missing; give `posterior`, `weights` or `table`");
  }
  if (!reward.has_posterior()) return Reward{.literal = ToLiteralReward(reward)};
  IRD_ASSIGN_OR_RETURN(StoredPosterior stored,
                       LoadPosterior(call, reward.posterior(), "reward.posterior"));
  return Reward{.belief = std::move(stored.belief), .posterior_uid = std::move(stored.uid)};
}

}  // namespace ird::server
