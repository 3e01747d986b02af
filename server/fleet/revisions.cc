#include "server/fleet/revisions.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "server/catalog/records.h"
#include "server/convert/perception.h"
#include "server/convert/time.h"
#include "server/convert/zones.h"
#include "server/fleet/fleet.h"
#include "server/operations/log.h"
#include "server/planners/setting.h"

namespace ird::server {
namespace {

constexpr int kMostZones = 200;
constexpr size_t kMostBytes = 1 << 20;
constexpr size_t kLongestRequestId = 64;
// How many recent revisions are searched for a repeated request id. A retry comes within seconds,
// so few other revisions get in between.
constexpr int kRevisionsSearched = 32;

bool Same(const google::protobuf::Message& a, const google::protobuf::Message& b) {
  return SerializeStably(a) == SerializeStably(b);
}

bool HasExpired(const v1::Zone& zone) {
  return zone.has_expire_time() && ToTime(zone.expire_time()) <= absl::Now();
}

// Empty if nothing differs.
std::string DescribeChange(const v1::Deployment& before, const v1::Deployment& after) {
  std::vector<std::string> parts;
  if (after.mdp_uid() != before.mdp_uid()) parts.push_back("world " + IdOf(after.mdp()));
  if (after.posterior_uid() != before.posterior_uid())
    parts.push_back("posterior " + IdOf(after.posterior()));
  if (!Same(after.risk(), before.risk())) parts.emplace_back("risk settings");
  if (!Same(after.perception(), before.perception())) parts.emplace_back("perception settings");
  for (const v1::Zone& zone : after.zones()) {
    const auto old = std::ranges::find(before.zones(), zone.id(), &v1::Zone::id);
    if (old == before.zones().end() || !Same(*old, zone))
      parts.push_back((old == before.zones().end() ? "added " : "changed ") + zone.id());
  }
  for (const v1::Zone& zone : before.zones()) {
    if (!HasExpired(zone) && std::ranges::count(after.zones(), zone.id(), &v1::Zone::id) == 0)
      parts.push_back("deleted " + zone.id());
  }
  if (parts.empty() && before.zones_size() == after.zones_size() &&
      !std::ranges::equal(before.zones(), after.zones(), Same))
    return "the order of zones";
  return absl::StrJoin(parts, ", ");
}

// Looks up the uid of `name`. If `uid` is already set, as in a rollback, the name must still have
// that uid.
absl::Status FindUid(Call& call, const Collection& collection, const std::string& name,
                     absl::string_view field, std::string& uid) {
  const absl::StatusOr<Reference> found = FindResource(call, collection, name, field);
  if (!uid.empty() && (found.ok() ? found->uid != uid : absl::IsNotFound(found.status())))
    return absl::FailedPreconditionError(
        absl::StrCat("that revision's ", name, " has been deleted"));
  IRD_RETURN_IF_ERROR(found.status());
  uid = found->uid;
  return absl::OkStatus();
}

absl::Status CheckZones(const World& world, v1::Deployment& deployment) {
  auto& zones = *deployment.mutable_zones();
  zones.erase(std::remove_if(zones.begin(), zones.end(), HasExpired), zones.end());
  if (zones.size() > kMostZones || deployment.ByteSizeLong() > kMostBytes) {
    return Invalid("zones", "are ", zones.size(), " in ", deployment.ByteSizeLong(),
                   " bytes; the most is ", kMostZones, " in ", kMostBytes);
  }
  std::set<std::string> ids;
  int unnamed = 0;
  for (v1::Zone& zone : zones) {
    const std::string field = absl::StrCat("zones[", ids.size(), "]");
    if (zone.id().empty()) {
      zone.set_id(absl::StrCat("zone-", deployment.revision(),
                               unnamed > 0 ? absl::StrCat("-", unnamed + 1) : ""));
      ++unnamed;
    }
    IRD_RETURN_IF_ERROR(kDeployments.NewName("", zone.id(), field + ".id").status());
    if (!ids.insert(zone.id()).second)
      return Invalid(field + ".id", "there is a zone ", zone.id(), " already");
    IRD_RETURN_IF_ERROR(Within(field, CheckZone(world, zone)));
  }
  return absl::OkStatus();
}

// Refuses a revision that no robot could work under. Otherwise fills in the output fields of
// `next`, and the summary and dependencies of `record`.
absl::Status Complete(Call& call, const v1::Deployment& before, v1::Deployment& next,
                      Record& record) {
  next.set_revision(before.revision() + 1);
  IRD_RETURN_IF_ERROR(FindUid(call, kMdps, next.mdp(), "mdp", *next.mutable_mdp_uid()));
  IRD_RETURN_IF_ERROR(
      FindUid(call, kPosteriors, next.posterior(), "posterior", *next.mutable_posterior_uid()));
  record.dependencies = {{next.mdp(), next.mdp_uid()}, {next.posterior(), next.posterior_uid()}};
  IRD_RETURN_IF_ERROR(Within("perception", CheckPerception(next.perception())));
  IRD_ASSIGN_OR_RETURN(const StoredWorld mapped, LoadWorld(call, record.dependencies[0]));
  IRD_RETURN_IF_ERROR(CheckZones(*mapped.world, next));
  IRD_ASSIGN_OR_RETURN(const Setting setting, SettingOf(call, next));
  IRD_ASSIGN_OR_RETURN(const RewardModel model,
                       RewardModel::Create(setting.reward.belief, setting.risk, call.context()));
  if (mapped.world->site() != nullptr)
    IRD_RETURN_IF_ERROR(model.CheckLayers(*mapped.world->site()));

  next.set_name(record.name);
  next.set_uid(record.uid);
  next.set_etag(absl::StrCat(next.revision(), "-", record.uid.substr(0, 8)));
  *next.mutable_update_time() = TimeMessage();
  *next.mutable_create_time() =
      before.has_create_time() ? before.create_time() : next.update_time();
  next.set_caller(call.caller());
  next.set_change(DescribeChange(before, next));
  record.summary = SerializeStably(next);
  return absl::OkStatus();
}

void Announce(Call& call, const v1::Deployment& deployment) {
  call.backend().fleet().Note(deployment.name(), std::make_shared<v1::Deployment>(deployment));
  Log(LogLevel::kWarning, "revision",
      {{"deployment", deployment.name()},
       {"revision", static_cast<double>(deployment.revision())},
       {"caller", deployment.caller()},
       {"message", deployment.change()}});
}

absl::StatusOr<Record> ReadHead(Call& call, const std::string& name, absl::string_view field) {
  IRD_RETURN_IF_ERROR(kDeployments.CheckName(name, field));
  return call.WithStore([&](Store& store, const Context& context) {
    return store.Get(name, Detail::kSummary, context);
  });
}

}  // namespace

void CopyInputs(const v1::Deployment& from, v1::Deployment& to) {
  to.set_mdp(from.mdp());
  to.set_mdp_uid(from.mdp_uid());
  to.set_posterior(from.posterior());
  to.set_posterior_uid(from.posterior_uid());
  *to.mutable_risk() = from.risk();
  *to.mutable_perception() = from.perception();
  *to.mutable_zones() = from.zones();
}

absl::StatusOr<v1::Deployment> CreateDeployment(Call& call, const std::string& name,
                                                const v1::Deployment& wanted) {
  v1::Deployment first, stored;
  CopyInputs(wanted, first);
  first.clear_mdp_uid();
  first.clear_posterior_uid();
  Record record = NewRecord(kDeployments, name, SerializeStably(first));
  IRD_RETURN_IF_ERROR(CreateResource(
      call, record, [&] { return Complete(call, {}, first, record); }, v1::VIEW_BASIC, stored));
  if (stored.uid() == record.uid) Announce(call, stored);
  return stored;
}

absl::StatusOr<v1::Deployment> Revise(Call& call, const RevisionRequest& request,
                                      absl::FunctionRef<absl::Status(v1::Deployment&)> edit) {
  if (request.request_id.size() > kLongestRequestId)
    return Invalid("request_id", "has ", request.request_id.size(), " bytes; the most is ",
                   kLongestRequestId);
  while (true) {
    IRD_ASSIGN_OR_RETURN(Record record, ReadHead(call, request.name, "name"));
    const std::string old = record.summary;
    IRD_ASSIGN_OR_RETURN(v1::Deployment latest, ParseDeployment(request.name, old));
    if (!request.request_id.empty()) {
      IRD_ASSIGN_OR_RETURN(auto recent, ReadRevisions(call, latest, INT64_MAX, kRevisionsSearched));
      const auto done = std::ranges::find(recent, request.request_id, &v1::Deployment::request_id);
      if (done != recent.end()) return std::move(*done);
    }
    IRD_RETURN_IF_ERROR(CheckEtag(latest, request.etag));
    v1::Deployment next = latest;
    next.clear_restored_revision();
    next.set_request_id(request.request_id);
    IRD_RETURN_IF_ERROR(edit(next));
    IRD_RETURN_IF_ERROR(Complete(call, latest, next, record));
    if (next.change().empty() && next.restored_revision() == 0) return latest;
    const absl::Status status = call.WithStore([&](Store& store, const Context& context) {
      return store.Replace(record, old, latest.revision(), context);
    });
    if (absl::IsAborted(status)) continue;
    IRD_RETURN_IF_ERROR(status);
    Announce(call, next);
    return next;
  }
}

absl::StatusOr<v1::Deployment> ReadDeployment(Call& call, const std::string& name,
                                              absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const Record record, ReadHead(call, name, field));
  return ParseDeployment(name, record.summary);
}

absl::StatusOr<std::vector<v1::Deployment>> ReadRevisions(Call& call, const v1::Deployment& latest,
                                                          int64_t before, int limit) {
  std::vector<v1::Deployment> revisions;
  if (latest.revision() < before) revisions.push_back(latest);
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(16 * std::min<int64_t>(limit, latest.revision()) *
                                              latest.ByteSizeLong()));
  IRD_ASSIGN_OR_RETURN(const auto summaries,
                       call.WithStore([&](Store& store, const Context& context) {
                         return store.Versions(latest.name(), std::min(before, latest.revision()),
                                               limit - revisions.size(), context);
                       }));
  for (const std::string& summary : summaries) {
    IRD_ASSIGN_OR_RETURN(revisions.emplace_back(), ParseDeployment(latest.name(), summary));
  }
  return revisions;
}

absl::Status CheckEtag(const v1::Deployment& deployment, const std::string& etag) {
  if (etag.empty() || etag == deployment.etag()) return absl::OkStatus();
  return absl::AbortedError(absl::StrCat(
      deployment.name(), " has changed since it was read, so nothing was done. Revision ",
      deployment.revision(), " is by ", deployment.caller(), ": ", deployment.change()));
}

}  // namespace ird::server
