#include "server/catalog/catalog.h"

#include "core/mdp/checks.h"
#include "core/mdp/limits.h"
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

struct SizedObservation : Observation {
  int64_t bytes() const {
    const int64_t numbers = seen.size() + 2 * seen.rows() + rejected_totals.size() + totals.size();
    return 8 * numbers + (site ? training->bytes() + 8 * site->kept_counts.size() : 0);
  }
};

// What was valid when it was stored is no fault of the request that now names it.
template <typename T>
Shared<T> Stored(const Reference& reference, Shared<T> built) {
  if (!absl::IsInvalidArgument(built.status())) return built;
  return absl::FailedPreconditionError(absl::StrCat(
      reference.name, " is stored, but this release cannot use it: ", built.status().message()));
}

Shared<Mdp> MakeMdp(const Call& call, const v1::Mdp& message) {
  IRD_ASSIGN_OR_RETURN(const Reservation scratch, call.Reserve(BuildBytes(message)));
  IRD_ASSIGN_OR_RETURN(Mdp mdp, ToMdp(message));
  return std::make_shared<const Mdp>(std::move(mdp));
}

absl::StatusOr<World> LoadMdp(const Call& call, const Reference& reference) {
  IRD_ASSIGN_OR_RETURN(auto mdp, call.Cached<Mdp>(reference.uid, [&]() -> Shared<Mdp> {
    v1::Mdp message;
    IRD_ASSIGN_OR_RETURN(const Loaded loaded, LoadResource(call, reference, message));
    return Stored(reference, MakeMdp(call, message));
  }));
  return World{std::move(mdp), reference.uid};
}

absl::StatusOr<int64_t> ObservationBytes(const Call& call, const Mdp& mdp, const Proxy& proxy) {
  const int64_t rivals = proxy.choice ? std::ssize(proxy.choice->rejected) : 0;
  const int64_t features = mdp.features().feature_count();
  const int64_t tables = 16 * (mdp.features().rows().size() + rivals * features);
  if (mdp.is_site()) return tables + 32 * int64_t{mdp.state_count()};
  IRD_RETURN_IF_ERROR(CheckSweep(mdp, kMaxInferenceWork));
  const int sweeps = rivals > kLanes ? call.backend().capacity.threads : 1;
  return tables + PlanBytes(mdp) + sweeps * SoftSweep::Bytes(mdp);
}

Shared<SizedObservation> MakeObservation(const Call& call, const World& world,
                                         const v1::ProxyReward& message) {
  IRD_ASSIGN_OR_RETURN(const Proxy proxy, ToProxy(message));
  IRD_ASSIGN_OR_RETURN(const int64_t bytes, ObservationBytes(call, *world.mdp, proxy));
  IRD_ASSIGN_OR_RETURN(const Reservation scratch, call.Reserve(bytes));
  IRD_ASSIGN_OR_RETURN(Observation observation, Observe(world.mdp, proxy, call.context()));
  return std::make_shared<const SizedObservation>(SizedObservation{std::move(observation)});
}

Shared<Posterior> MakePosterior(const Call& call, const Observations& observations,
                                const InferenceOptions& options, RewardSamples samples) {
  const int64_t features = std::ssize(samples.names);
  IRD_RETURN_IF_ERROR(CheckRange(features, 1, kMaxFeatures, "samples.feature_names"));
  int64_t rows = 3 * samples.weights.rows() + 4 * features;
  for (const auto& observation : observations) rows += 2 * observation->seen.rows();
  IRD_ASSIGN_OR_RETURN(const Reservation scratch, call.Reserve(8 * rows * features));
  return Posterior::Create(observations, options, std::move(samples));
}

Shared<Posterior> ReadPosterior(const Call& call, const Reference& reference) {
  v1::Posterior message;
  IRD_ASSIGN_OR_RETURN(const Loaded loaded, LoadResource(call, reference, message));
  Observations observations;
  for (const std::string& name : message.proxy_rewards()) {
    const auto proxy = std::ranges::find(loaded.dependencies, name, &Reference::name);
    if (proxy == loaded.dependencies.end()) return Invalid("proxy_rewards", name, " is missing");
    IRD_ASSIGN_OR_RETURN(observations.emplace_back(), LoadObservation(call, *proxy));
  }
  IRD_ASSIGN_OR_RETURN(const InferenceOptions options, ToOptions(message.options()));
  IRD_ASSIGN_OR_RETURN(RewardSamples samples, ToSamples(message.samples()));
  return MakePosterior(call, observations, options, std::move(samples));
}

Shared<SizedObservation> ReadObservation(const Call& call, const Reference& reference) {
  v1::ProxyReward message;
  IRD_ASSIGN_OR_RETURN(const Loaded loaded, LoadResource(call, reference, message));
  if (loaded.dependencies.size() != 1) return Invalid("parent", "is missing");
  IRD_ASSIGN_OR_RETURN(const World world, LoadMdp(call, loaded.dependencies.front()));
  return MakeObservation(call, world, message);
}

}  // namespace

absl::StatusOr<World> LoadWorld(const Call& call, absl::string_view name, absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Reference reference, FindResource(call, kMdps, name, field));
  return LoadMdp(call, reference);
}

absl::StatusOr<StoredPosterior> LoadPosterior(const Call& call, absl::string_view name,
                                              absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Reference reference, FindResource(call, kPosteriors, name, field));
  IRD_ASSIGN_OR_RETURN(auto posterior, call.Cached<Posterior>(reference.uid, [&] {
    return Stored(reference, ReadPosterior(call, reference));
  }));
  return StoredPosterior{std::move(posterior), reference.uid};
}

Shared<Observation> LoadObservation(const Call& call, const Reference& proxy) {
  return call.Cached<SizedObservation>(proxy.uid,
                                       [&] { return Stored(proxy, ReadObservation(call, proxy)); });
}

absl::StatusOr<World> BuildWorld(const Call& call, const v1::Mdp& mdp, absl::string_view field,
                                 const std::string& uid) {
  IRD_ASSIGN_OR_RETURN(auto built,
                       call.Cached<Mdp>(uid, [&] { return Within(field, MakeMdp(call, mdp)); }));
  return World{std::move(built), uid};
}

Shared<Observation> BuildObservation(const Call& call, const World& world,
                                     const v1::ProxyReward& proxy, const std::string& uid) {
  return call.Cached<SizedObservation>(
      uid, [&] { return Within("proxy_reward", MakeObservation(call, world, proxy)); });
}

Shared<Posterior> BuildPosterior(const Call& call, const Observations& observations,
                                 const InferenceOptions& options, RewardSamples samples,
                                 const std::string& uid) {
  return call.Cached<Posterior>(
      uid, [&] { return MakePosterior(call, observations, options, std::move(samples)); });
}

absl::StatusOr<Reward> ResolveReward(const Call& call, const v1::Reward& reward) {
  if (reward.source_case() == v1::Reward::SOURCE_NOT_SET) {
    return Invalid("reward", "is missing; give `posterior`, `weights` or `table`");
  }
  if (!reward.has_posterior()) return Reward{.literal = ToLiteralReward(reward)};
  IRD_ASSIGN_OR_RETURN(StoredPosterior stored,
                       LoadPosterior(call, reward.posterior(), "reward.posterior"));
  return Reward{.posterior = std::move(stored.posterior), .posterior_uid = std::move(stored.uid)};
}

}  // namespace ird::server
