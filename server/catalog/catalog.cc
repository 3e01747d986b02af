#include "server/catalog/catalog.h"

#include "core/mdp/soft_sweep.h"
#include "server/admission/cost.h"
#include "server/catalog/records.h"
#include "server/convert/mdp.h"
#include "server/convert/posterior.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

template <typename T>
using Shared = absl::StatusOr<std::shared_ptr<const T>>;

// It shares the world's bulk, which so stays counted.
struct HeldObservation : Observation {
  std::shared_ptr<const World> world;
};

// What was valid when it was stored is no fault of the request that now names it.
template <typename T>
Shared<T> Stored(const Reference& reference, Shared<T> built) {
  if (!absl::IsInvalidArgument(built.status())) return built;
  return absl::FailedPreconditionError(absl::StrCat(
      reference.name, " is stored, but this release cannot use it: ", built.status().message()));
}

Shared<World> ConvertWorld(const Call& call, const v1::Mdp& message) {
  IRD_ASSIGN_OR_RETURN(const Reservation scratch, call.Reserve(BuildBytes(message)));
  IRD_ASSIGN_OR_RETURN(World world, ToWorld(message));
  return std::make_shared<const World>(std::move(world));
}

absl::StatusOr<StoredWorld> LoadMdp(const Call& call, const Reference& reference) {
  IRD_ASSIGN_OR_RETURN(auto world, call.Cached<World>(reference.uid, [&]() -> Shared<World> {
    v1::Mdp message;
    IRD_ASSIGN_OR_RETURN(const Loaded loaded, LoadResource(call, reference, message));
    return Stored(reference, ConvertWorld(call, message));
  }));
  return StoredWorld{std::move(world), reference.uid};
}

absl::StatusOr<int64_t> ObservationBytes(const Call& call, const World& world, const Proxy& proxy) {
  const int64_t rivals = proxy.choice ? std::ssize(proxy.choice->rejected) : 0;
  const int64_t tables =
      32 * (world.features().rows().size() + rivals * world.features().feature_count());
  if (!NeedsEpisodes(world, proxy)) return 16 * int64_t{world.features().kind_count()} + (4 << 20);
  IRD_ASSIGN_OR_RETURN(const Mdp mdp, AdmitEpisodes(world, kMaxInferenceWork));
  const int sweeps = rivals > kLanes ? call.backend().capacity.threads : 1;
  return tables + PlanBytes(mdp) + sweeps * SoftSweep::Bytes(mdp);
}

Shared<HeldObservation> MakeObservation(const Call& call, const StoredWorld& stored,
                                        const v1::ProxyReward& message) {
  IRD_ASSIGN_OR_RETURN(const Proxy proxy, ToProxy(message));
  IRD_ASSIGN_OR_RETURN(const int64_t bytes, ObservationBytes(call, *stored.world, proxy));
  IRD_ASSIGN_OR_RETURN(const Reservation scratch, call.Reserve(bytes));
  IRD_ASSIGN_OR_RETURN(Observation observation, Observe(*stored.world, proxy, call.context()));
  return std::make_shared<const HeldObservation>(
      HeldObservation{std::move(observation), stored.world});
}

Shared<Belief> MakeBelief(const Call& call, Evidence evidence, const v1::Posterior& message,
                          const Matrix& samples) {
  IRD_ASSIGN_OR_RETURN(const InferenceOptions options, ToOptions(message.options()));
  int64_t rows = 3 * samples.rows() + 4 * samples.cols();
  for (const auto& observation : evidence.observations) rows += 4 * observation->seen.size();
  IRD_ASSIGN_OR_RETURN(const Reservation scratch, call.Reserve(8 * rows * samples.cols()));
  IRD_ASSIGN_OR_RETURN(auto posterior,
                       Posterior::Create(std::move(evidence), options, samples, call.context()));
  IRD_ASSIGN_OR_RETURN(Belief belief,
                       Belief::Create(std::move(posterior), ToLimits(message), call.context()));
  return std::make_shared<const Belief>(std::move(belief));
}

Shared<Belief> ReadPosterior(const Call& call, const Reference& reference) {
  v1::Posterior message;
  IRD_ASSIGN_OR_RETURN(const Loaded loaded, LoadResource(call, reference, message));
  Observations observations;
  for (const std::string& name : message.proxy_rewards()) {
    const auto proxy = std::ranges::find(loaded.dependencies, name, &Reference::name);
    if (proxy == loaded.dependencies.end()) return Invalid("proxy_rewards", name, " is missing");
    IRD_ASSIGN_OR_RETURN(observations.emplace_back(), LoadObservation(call, *proxy));
  }
  IRD_ASSIGN_OR_RETURN(const RewardSamples samples, ToSamples(message.samples()));
  IRD_ASSIGN_OR_RETURN(Evidence evidence, GatherEvidence(std::move(observations), samples.names));
  return MakeBelief(call, std::move(evidence), message, samples.weights);
}

Shared<HeldObservation> ReadObservation(const Call& call, const Reference& reference) {
  v1::ProxyReward message;
  IRD_ASSIGN_OR_RETURN(const Loaded loaded, LoadResource(call, reference, message));
  if (loaded.dependencies.size() != 1) return Invalid("parent", "is missing");
  IRD_ASSIGN_OR_RETURN(const StoredWorld world, LoadMdp(call, loaded.dependencies.front()));
  // Before this field, a feature with no weight weighed 0 in every world with episodes.
  if (!message.has_unnamed_are_zero()) message.set_unnamed_are_zero(!world.world->is_site());
  return MakeObservation(call, world, message);
}

}  // namespace

absl::StatusOr<StoredWorld> LoadWorld(const Call& call, absl::string_view name,
                                      absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Reference reference, FindResource(call, kMdps, name, field));
  return LoadMdp(call, reference);
}

absl::StatusOr<StoredPosterior> LoadPosterior(const Call& call, absl::string_view name,
                                              absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Reference reference, FindResource(call, kPosteriors, name, field));
  IRD_ASSIGN_OR_RETURN(auto belief, call.Cached<Belief>(reference.uid, [&] {
    return Stored(reference, ReadPosterior(call, reference));
  }));
  return StoredPosterior{std::move(belief), reference.uid};
}

Shared<Observation> LoadObservation(const Call& call, const Reference& proxy) {
  return call.Cached<HeldObservation>(proxy.uid,
                                      [&] { return Stored(proxy, ReadObservation(call, proxy)); });
}

absl::StatusOr<StoredWorld> MakeWorld(const Call& call, const v1::Mdp& mdp, absl::string_view field,
                                      const std::string& uid) {
  IRD_ASSIGN_OR_RETURN(
      auto built, call.Cached<World>(uid, [&] { return Within(field, ConvertWorld(call, mdp)); }));
  return StoredWorld{std::move(built), uid};
}

Shared<Observation> BuildObservation(const Call& call, const StoredWorld& world,
                                     const v1::ProxyReward& proxy, const std::string& uid) {
  return call.Cached<HeldObservation>(
      uid, [&] { return Within("proxy_reward", MakeObservation(call, world, proxy)); });
}

Shared<Belief> BuildBelief(const Call& call, Evidence evidence, const v1::Posterior& message,
                           const Matrix& samples, const std::string& uid) {
  return call.Cached<Belief>(
      uid, [&] { return MakeBelief(call, std::move(evidence), message, samples); });
}

absl::StatusOr<Reward> ResolveReward(const Call& call, const v1::Reward& reward) {
  if (reward.source_case() == v1::Reward::SOURCE_NOT_SET) {
    return Invalid("reward", "is missing; give `posterior`, `weights` or `table`");
  }
  if (!reward.has_posterior()) return Reward{.literal = ToLiteralReward(reward)};
  IRD_ASSIGN_OR_RETURN(StoredPosterior stored,
                       LoadPosterior(call, reward.posterior(), "reward.posterior"));
  return Reward{.belief = std::move(stored.belief), .posterior_uid = std::move(stored.uid)};
}

}  // namespace ird::server
