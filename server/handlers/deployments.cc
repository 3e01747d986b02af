#include "server/handlers/deployments.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "base/text.h"
#include "core/mdp/checks.h"
#include "server/catalog/catalog.h"
#include "server/catalog/records.h"
#include "server/convert/reward.h"
#include "server/convert/time.h"
#include "server/convert/zones.h"
#include "server/fleet/encounters.h"
#include "server/fleet/fleet.h"
#include "server/fleet/revisions.h"

namespace ird::server {
namespace {

absl::StatusOr<v1::Deployment> ReadRevision(Call& call, const v1::Deployment& latest,
                                            int64_t number) {
  IRD_RETURN_IF_ERROR(CheckRange(number, 1, latest.revision(), "revision"));
  IRD_ASSIGN_OR_RETURN(std::vector<v1::Deployment> found,
                       ReadRevisions(call, latest, number + 1, 1));
  if (!found.empty()) return std::move(found.front());
  return absl::NotFoundError(absl::StrCat("revision ", number, " is too old to be kept"));
}

// The revision before the last change that has not been rolled back. So a second rollback goes
// further back, and does not bring back what the first undid.
absl::StatusOr<v1::Deployment> BeforeLastChange(Call& call, const v1::Deployment& next) {
  IRD_ASSIGN_OR_RETURN(const v1::Deployment latest, ReadDeployment(call, next.name(), "name"));
  IRD_ASSIGN_OR_RETURN(v1::Deployment change, ReadRevision(call, latest, next.revision()));
  while (change.restored_revision() != 0) {
    IRD_ASSIGN_OR_RETURN(change, ReadRevision(call, latest, change.restored_revision()));
  }
  if (change.revision() > 1) return ReadRevision(call, latest, change.revision() - 1);
  return absl::FailedPreconditionError(
      absl::StrCat(next.name(), " is as it was first made, so there is nothing to roll back"));
}

absl::Status FillFromEncounter(Call& call, const v1::AddZoneRequest& request, v1::Zone& zone) {
  IRD_ASSIGN_OR_RETURN(const auto encounters,
                       call.WithStore([&](Store& store, const Context& context) {
                         return ReadEncounters(store, request.deployment(), context);
                       }));
  const auto found = std::ranges::find(encounters, request.encounter(), &v1::Encounter::id);
  if (found == encounters.end())
    return absl::NotFoundError(
        absl::StrCat(request.deployment(), " has no encounter ", Quoted(request.encounter())));
  if (!zone.polygon().empty())
    return Invalid("zone.polygon", "is given, but the encounter has its own");
  FillZone(*found, zone);
  return absl::OkStatus();
}

}  // namespace

absl::Status HandleCreateDeployment(Call& call, const v1::CreateDeploymentRequest& request,
                                    v1::Deployment& response) {
  IRD_ASSIGN_OR_RETURN(const std::string name,
                       kDeployments.NewName("", request.deployment_id(), "deployment_id"));
  IRD_ASSIGN_OR_RETURN(response,
                       Within("deployment", CreateDeployment(call, name, request.deployment())));
  return absl::OkStatus();
}

absl::Status HandleGetDeployment(Call& call, const v1::GetDeploymentRequest& request,
                                 v1::Deployment& response) {
  return GetResource(call, kDeployments, request.name(), v1::VIEW_BASIC, response);
}

absl::Status HandleListDeployments(Call& call, const v1::ListDeploymentsRequest& request,
                                   v1::ListDeploymentsResponse& response) {
  IRD_ASSIGN_OR_RETURN(
      *response.mutable_next_page_token(),
      ListResources(call, kDeployments, "", request.page_size(), request.page_token(),
                    [&] { return response.add_deployments(); }));
  return absl::OkStatus();
}

absl::Status HandleUpdateDeployment(Call& call, const v1::UpdateDeploymentRequest& request,
                                    v1::Deployment& response) {
  const v1::Deployment& wanted = request.deployment();
  if (wanted.etag().empty()) {
    return Invalid("deployment.etag",
                   "is missing; get the deployment, change it and send it back, so that nobody "
                   "else's change is lost");
  }
  const auto replace = [&](v1::Deployment& next) {
    CopyInputs(wanted, next);
    next.clear_mdp_uid();
    next.clear_posterior_uid();
    return absl::OkStatus();
  };
  IRD_ASSIGN_OR_RETURN(
      response,
      Within("deployment",
             Revise(call, {wanted.name(), wanted.etag(), request.request_id()}, replace)));
  return absl::OkStatus();
}

absl::Status HandleDeleteDeployment(Call& call, const v1::DeleteDeploymentRequest& request,
                                    google::protobuf::Empty& /*response*/) {
  IRD_RETURN_IF_ERROR(DeleteResource(call, kDeployments, request.name(), request.uid()));
  call.backend().fleet().Note(request.name(), nullptr);
  return absl::OkStatus();
}

absl::Status HandleListRevisions(Call& call, const v1::ListRevisionsRequest& request,
                                 v1::ListRevisionsResponse& response) {
  IRD_ASSIGN_OR_RETURN(const int limit, PageSize(request.page_size()));
  int64_t before = INT64_MAX;
  if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &before))
    return Invalid("page_token", "must be the next_page_token of an earlier page of this list");
  IRD_ASSIGN_OR_RETURN(const v1::Deployment latest,
                       ReadDeployment(call, request.deployment(), "deployment"));
  IRD_ASSIGN_OR_RETURN(std::vector<v1::Deployment> revisions,
                       ReadRevisions(call, latest, before, limit + 1));
  if (std::ssize(revisions) > limit) {
    revisions.pop_back();
    response.set_next_page_token(absl::StrCat(revisions.back().revision()));
  }
  Assign(revisions, *response.mutable_revisions());
  return absl::OkStatus();
}

absl::Status HandleRollbackDeployment(Call& call, const v1::RollbackDeploymentRequest& request,
                                      v1::Deployment& response) {
  const auto restore = [&](v1::Deployment& next) -> absl::Status {
    IRD_ASSIGN_OR_RETURN(const v1::Deployment old,
                         request.revision() != 0 ? ReadRevision(call, next, request.revision())
                                                 : BeforeLastChange(call, next));
    CopyInputs(old, next);
    next.set_restored_revision(old.revision());
    return absl::OkStatus();
  };
  IRD_ASSIGN_OR_RETURN(
      response, Revise(call, {request.name(), request.etag(), request.request_id()}, restore));
  return absl::OkStatus();
}

absl::Status HandleAddZone(Call& call, const v1::AddZoneRequest& request,
                           v1::Deployment& response) {
  IRD_RETURN_IF_ERROR(kDeployments.CheckName(request.deployment(), "deployment"));
  v1::Zone zone = request.zone();
  if (request.has_lifetime()) {
    IRD_RETURN_IF_ERROR(CheckPositive(request.lifetime(), "lifetime"));
    *zone.mutable_expire_time() = TimeMessage(absl::Now() + absl::Seconds(request.lifetime()));
  } else if (zone.has_expire_time() && ToTime(zone.expire_time()) <= absl::Now()) {
    return Invalid("zone.expire_time", "is in the past");
  }
  if (!request.encounter().empty()) IRD_RETURN_IF_ERROR(FillFromEncounter(call, request, zone));
  const auto add = [&](v1::Deployment& next) -> absl::Status {
    IRD_ASSIGN_OR_RETURN(const StoredWorld mapped, LoadWorld(call, {next.mdp(), next.mdp_uid()}));
    *next.add_zones() = zone;
    return Within("zone", CheckZone(*mapped.world, zone));
  };
  IRD_ASSIGN_OR_RETURN(response,
                       Revise(call, {request.deployment(), "", request.request_id()}, add));
  return absl::OkStatus();
}

absl::Status HandleDeleteZone(Call& call, const v1::DeleteZoneRequest& request,
                              v1::Deployment& response) {
  IRD_RETURN_IF_ERROR(kDeployments.CheckName(request.deployment(), "deployment"));
  const auto remove = [&](v1::Deployment& next) {
    const auto found = std::ranges::find(next.zones(), request.zone(), &v1::Zone::id);
    if (found == next.zones().end())
      return absl::NotFoundError(
          absl::StrCat(next.name(), " has no zone ", Quoted(request.zone())));
    next.mutable_zones()->erase(found);
    return absl::OkStatus();
  };
  IRD_ASSIGN_OR_RETURN(response,
                       Revise(call, {request.deployment(), "", request.request_id()}, remove));
  return absl::OkStatus();
}

}  // namespace ird::server
