#include "server/handlers/answer.h"

#include <algorithm>
#include <set>

#include "absl/random/random.h"
#include "server/catalog/names.h"
#include "server/fleet/encounters.h"
#include "server/fleet/journal.h"
#include "server/fleet/revisions.h"
#include "server/handlers/lineage.h"
#include "server/handlers/robots.h"
#include "server/handlers/route.h"

namespace ird::server {
namespace {

using Names = std::set<std::string>;

// The features that `belief` finds unfamiliar in `encounters` and in `world`, which may be null.
absl::StatusOr<Names> UnfamiliarFeatures(Call& call, const std::shared_ptr<const Belief>& belief,
                                         const World* world,
                                         const std::vector<v1::Encounter>& encounters) {
  constexpr int kMostKinds = 1000;
  Names names;
  if (!belief->fence) return names;
  IRD_ASSIGN_OR_RETURN(const RewardModel model,
                       RewardModel::Create(belief, {.alpha = 0}, call.context()));
  for (const v1::Encounter& encounter : encounters) {
    if (StateUnder(model, encounter) != v1::Encounter::STATE_CLOSED)
      names.insert(encounter.features().begin(), encounter.features().end());
  }
  if (world == nullptr) return names;
  const FeatureTable& features = world->features();
  IRD_ASSIGN_OR_RETURN(const Assessment assessment,
                       model.Assess(features.distinct(), call.context()));
  std::vector<int> kinds;
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    if (assessment.unfamiliar[kind] != 0 && features.counts()[kind] > 0) kinds.push_back(kind);
  }
  for (size_t i = 0; i < kinds.size(); i += kinds.size() / kMostKinds + 1) {
    const Reason reason = model.Why(features.distinct(), kinds[i]);
    names.insert(reason.features.begin(), reason.features.end());
  }
  return names;
}

absl::Status CompareFences(Call& call, const Version& before, const Version& after,
                           const World* world, const std::vector<v1::Encounter>& encounters,
                           v1::AnswerResponse& response) {
  if (before.belief == after.belief) return absl::OkStatus();
  IRD_ASSIGN_OR_RETURN(const Names was, UnfamiliarFeatures(call, before.belief, world, encounters));
  IRD_ASSIGN_OR_RETURN(const Names is, UnfamiliarFeatures(call, after.belief, world, encounters));
  std::ranges::for_each(was, [&](const std::string& name) {
    if (!is.contains(name)) response.add_newly_familiar_features(name);
  });
  std::ranges::for_each(is, [&](const std::string& name) {
    if (!was.contains(name)) response.add_newly_unfamiliar_features(name);
  });
  return absl::OkStatus();
}

bool Differ(const v1::PlanRouteResponse& a, const v1::PlanRouteResponse& b) {
  constexpr double kNoticeableShare = 0.01;
  return a.partial() != b.partial() ||
         std::abs(a.length() - b.length()) > kNoticeableShare * a.length();
}

// Routes the deployment's latest trips under both posteriors, with what robots have sensed laid on
// the map.
absl::Status CompareTrips(Call& call, v1::Deployment deployment, const Version& after,
                          const std::vector<v1::Encounter>& encounters,
                          v1::AnswerResponse& response) {
  IRD_ASSIGN_OR_RETURN(auto trips, call.WithStore([&](Store& store, const Context& context) {
    return ReadTrips(store, deployment.name(), context);
  }));
  for (const v1::Encounter& encounter : encounters) {
    if (encounter.sensed()) FillZone(encounter, *deployment.add_zones());
  }
  IRD_ASSIGN_OR_RETURN(const Setting current, SettingOf(call, deployment));
  Setting proposed = current;
  // A made-up uid, so that the trips share one cached cost map.
  proposed.reward = {after.belief,
                     absl::StrCat("preview ", absl::Uniform<uint64_t>(absl::BitGen()))};
  for (v1::StoredTrip& trip : trips) {
    v1::TripChange change;
    change.mutable_request()->Swap(trip.mutable_request());
    change.mutable_request()->set_allow_partial(true);
    absl::Status status = PlanRouteIn(call, current, change.request(), *change.mutable_before());
    if (status.ok())
      status = PlanRouteIn(call, proposed, change.request(), *change.mutable_after());
    // Skip a trip that walls or zones now bar: the answer makes no difference to it.
    if (absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status)) continue;
    IRD_RETURN_IF_ERROR(status);
    response.set_trip_count(response.trip_count() + 1);
    if (Differ(change.before(), change.after())) *response.add_trip_changes() = std::move(change);
  }
  return absl::OkStatus();
}

absl::Status AnswerPosterior(Call& call, const v1::AnswerRequest& request, const std::string& name,
                             Version& before, Version& after, v1::AnswerResponse& response) {
  IRD_ASSIGN_OR_RETURN(before, LoadVersion(call, name, "posterior"));
  after = before;
  if (request.resume()) {
    IRD_RETURN_IF_ERROR(kMdps.CheckName(request.mdp(), "mdp"));
    IRD_ASSIGN_OR_RETURN(after, ResumePicks(call, before, request.mdp()));
  }
  IRD_ASSIGN_OR_RETURN(after, NextVersion(call, after, request, *response.mutable_price_list()));
  if (request.prices().empty()) response.clear_price_list();
  *response.mutable_posterior() = after.message;
  return absl::OkStatus();
}

absl::Status AnswerDeployment(Call& call, v1::AnswerRequest& request,
                              v1::AnswerResponse& response) {
  Version before, after;
  v1::Deployment answered;
  // If another operator commits first, this runs again on their revision, so that both changes
  // hold.
  const auto answer = [&](v1::Deployment& next) -> absl::Status {
    answered = next;
    if (request.mdp().empty()) request.set_mdp(next.mdp());
    IRD_RETURN_IF_ERROR(AnswerPosterior(call, request, next.posterior(), before, after, response));
    next.set_posterior(after.message.name());
    next.set_posterior_uid(after.message.uid());
    return absl::OkStatus();
  };
  IRD_ASSIGN_OR_RETURN(v1::Deployment latest,
                       ReadDeployment(call, request.deployment(), "deployment"));
  if (request.preview()) {
    IRD_RETURN_IF_ERROR(CheckEtag(latest, request.etag()));
    *response.mutable_deployment() = latest;
    IRD_RETURN_IF_ERROR(answer(latest));
  } else {
    IRD_ASSIGN_OR_RETURN(
        *response.mutable_deployment(),
        Revise(call, {request.deployment(), request.etag(), request.request_id()}, answer));
  }
  if (after.belief == nullptr) {  // An earlier attempt with this request id made the revision.
    IRD_ASSIGN_OR_RETURN(after, LoadVersion(call, response.deployment().posterior(), "deployment"));
    *response.mutable_posterior() = after.message;
    return absl::OkStatus();
  }

  IRD_ASSIGN_OR_RETURN(const Setting setting, SettingOf(call, answered));
  IRD_ASSIGN_OR_RETURN(const auto encounters, JudgeEncounters(call, answered.name(), setting));
  IRD_ASSIGN_OR_RETURN(const RewardModel model,
                       RewardModel::Create(after.belief, setting.risk, call.context()));
  for (const v1::Encounter& encounter : encounters) {
    if (encounter.state() == v1::Encounter::STATE_CLOSED ||
        StateUnder(model, encounter) != v1::Encounter::STATE_CLOSED)
      continue;
    *response.add_closed_encounters() = encounter;
    response.mutable_closed_encounters()->rbegin()->set_state(v1::Encounter::STATE_CLOSED);
  }
  IRD_RETURN_IF_ERROR(
      CompareFences(call, before, after, setting.world.world.get(), encounters, response));
  return request.preview() ? CompareTrips(call, answered, after, encounters, response)
                           : absl::OkStatus();
}

}  // namespace

absl::Status HandleAnswer(Call& call, v1::AnswerRequest& request, v1::AnswerResponse& response) {
  if (request.resume() && request.preview())
    return Invalid("resume", "may store posteriors, so it has no preview");
  if (request.has_deployment()) return AnswerDeployment(call, request, response);
  if (!request.etag().empty()) return Invalid("etag", "is for an answer on a deployment");
  Version before, after;
  StoredWorld world;
  if (!request.mdp().empty()) {
    IRD_ASSIGN_OR_RETURN(world, LoadWorld(call, request.mdp(), "mdp"));
  }
  IRD_RETURN_IF_ERROR(AnswerPosterior(call, request, request.posterior(), before, after, response));
  return CompareFences(call, before, after, world.world.get(), {}, response);
}

}  // namespace ird::server
