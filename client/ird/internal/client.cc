#include "ird/client.h"

#include <optional>
#include <utility>

#include "absl/random/random.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "ird/internal/connection.h"

namespace ird {
namespace {

using Stub = v1::IrdService::Stub;

constexpr int kPageSize = 1000;

template <typename Request, typename Reply>
using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Reply*);

template <typename Request, typename Reply>
absl::StatusOr<Reply> Call(const Connection& connection, absl::Duration timeout,
                           Method<Request, Reply> method, const Request& request) {
  const absl::Time deadline = absl::Now() + timeout;
  Reply reply;
  IRD_RETURN_IF_ERROR(connection.Retry(deadline, [&] {
    return ToStatus(
        (connection.stub().*method)(connection.NewContext(deadline).get(), request, &reply));
  }));
  return reply;
}

// Like Call, but sets a request id so that the server applies a retried change only once.
template <typename Request, typename Reply>
absl::StatusOr<Reply> CallOnce(const Connection& connection, absl::Duration timeout,
                               Method<Request, Reply> method, Request request) {
  if (request.request_id().empty())
    request.set_request_id(absl::StrCat(absl::Hex(absl::Uniform<uint64_t>(absl::BitGen()))));
  return Call(connection, timeout, method, request);
}

template <typename Request, typename Page, typename Resource>
absl::StatusOr<std::vector<Resource>> List(
    const Connection& connection, absl::Duration timeout, Method<Request, Page> method,
    google::protobuf::RepeatedPtrField<Resource>* (Page::*resources)(), Request request = {}) {
  request.set_page_size(kPageSize);
  std::vector<Resource> all;
  do {
    IRD_ASSIGN_OR_RETURN(Page page, Call(connection, timeout, method, request));
    for (Resource& resource : *(page.*resources)()) all.push_back(std::move(resource));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

template <typename Request, typename Resource>
absl::StatusOr<Resource> Get(const Connection& connection, absl::Duration timeout,
                             Method<Request, Resource> method, const std::string& name,
                             v1::View view) {
  Request request;
  request.set_name(name);
  if constexpr (!std::is_same_v<Resource, v1::Deployment>) request.set_view(view);
  return Call(connection, timeout, method, request);
}

template <typename GetRequest, typename Resource, typename Request>
absl::Status Delete(const Connection& connection, absl::Duration timeout,
                    Method<GetRequest, Resource> get,
                    Method<Request, google::protobuf::Empty> method, const std::string& name,
                    const std::string& uid) {
  const absl::Time deadline = absl::Now() + timeout;
  Request request;
  request.set_name(name);
  request.set_uid(uid);
  if (uid.empty()) {
    const absl::StatusOr<Resource> resource = Get(connection, timeout, get, name, v1::VIEW_BASIC);
    if (resource.ok() || absl::IsNotFound(resource.status())) {
      // A missing resource gets a uid that matches nothing, so that the error is the server's own.
      request.set_uid(resource.ok() ? resource->uid() : "none");
    } else if (!absl::IsDataLoss(resource.status())) {
      return resource.status();
    }
  }
  int attempts = 0;
  const absl::Status status = connection.Retry(deadline, [&] {
    ++attempts;
    google::protobuf::Empty reply;
    return ToStatus(
        (connection.stub().*method)(connection.NewContext(deadline).get(), request, &reply));
  });
  // NOT_FOUND on a retry is success: an earlier attempt may have deleted it and lost the reply.
  return absl::IsNotFound(status) && attempts > 1 && request.uid() != "none" ? absl::OkStatus()
                                                                             : status;
}

absl::StatusOr<v1::Posterior> Infer(const Connection& connection, absl::Duration timeout,
                                    const v1::CreatePosteriorRequest& request,
                                    const Client::OnProgress& on_progress) {
  const absl::Time deadline = absl::Now() + timeout;
  std::optional<v1::Posterior> posterior;
  IRD_RETURN_IF_ERROR(connection.Retry(deadline, [&] {
    const auto context = connection.NewContext(deadline);
    const auto reports = connection.stub().InferPosterior(context.get(), request);
    for (v1::InferenceProgress report; reports->Read(&report);) {
      on_progress(report);
      if (report.has_posterior()) posterior = std::move(*report.mutable_posterior());
    }
    return ToStatus(reports->Finish());
  }));
  if (!posterior) return absl::InternalError("inference ended without a posterior");
  return *std::move(posterior);
}

}  // namespace

absl::StatusOr<Client> Client::Connect(const ClientOptions& options) {
  IRD_ASSIGN_OR_RETURN(auto connection, Connection::Open(options));
  return Client(std::move(connection), options);
}

Client::Client(std::shared_ptr<const Connection> connection, const ClientOptions& options)
    : connection_(std::move(connection)),
      timeout_(options.timeout),
      inference_timeout_(options.inference_timeout) {}

Client Client::WithTimeout(absl::Duration timeout) const {
  return Client(connection_, {.timeout = timeout, .inference_timeout = timeout});
}

absl::StatusOr<v1::Mdp> Client::CreateMdp(const std::string& id, v1::Mdp mdp) const {
  v1::CreateMdpRequest request;
  request.set_mdp_id(id);
  *request.mutable_mdp() = std::move(mdp);
  return Call(*connection_, timeout_, &Stub::CreateMdp, request);
}

absl::StatusOr<v1::Mdp> Client::GetMdp(const std::string& name, v1::View view) const {
  return Get(*connection_, timeout_, &Stub::GetMdp, name, view);
}

absl::StatusOr<std::vector<v1::Mdp>> Client::ListMdps() const {
  return List(*connection_, timeout_, &Stub::ListMdps, &v1::ListMdpsResponse::mutable_mdps);
}

absl::Status Client::DeleteMdp(const std::string& name, const std::string& uid) const {
  return Delete(*connection_, timeout_, &Stub::GetMdp, &Stub::DeleteMdp, name, uid);
}

absl::StatusOr<v1::ProxyReward> Client::CreateProxyReward(const std::string& mdp,
                                                          const std::string& id,
                                                          v1::ProxyReward proxy) const {
  v1::CreateProxyRewardRequest request;
  request.set_parent(mdp);
  request.set_proxy_reward_id(id);
  *request.mutable_proxy_reward() = std::move(proxy);
  return Call(*connection_, timeout_, &Stub::CreateProxyReward, request);
}

absl::StatusOr<v1::ProxyReward> Client::GetProxyReward(const std::string& name,
                                                       v1::View view) const {
  return Get(*connection_, timeout_, &Stub::GetProxyReward, name, view);
}

absl::StatusOr<std::vector<v1::ProxyReward>> Client::ListProxyRewards(
    const std::string& mdp) const {
  v1::ListProxyRewardsRequest request;
  request.set_parent(mdp);
  return List(*connection_, timeout_, &Stub::ListProxyRewards,
              &v1::ListProxyRewardsResponse::mutable_proxy_rewards, request);
}

absl::Status Client::DeleteProxyReward(const std::string& name, const std::string& uid) const {
  return Delete(*connection_, timeout_, &Stub::GetProxyReward, &Stub::DeleteProxyReward, name, uid);
}

absl::StatusOr<v1::Posterior> Client::CreatePosterior(const std::string& id,
                                                      v1::Posterior posterior,
                                                      const OnProgress& on_progress) const {
  v1::CreatePosteriorRequest request;
  request.set_posterior_id(id);
  *request.mutable_posterior() = std::move(posterior);
  if (on_progress) return Infer(*connection_, inference_timeout_, request, on_progress);
  return Call(*connection_, inference_timeout_, &Stub::CreatePosterior, request);
}

absl::StatusOr<v1::Posterior> Client::GetPosterior(const std::string& name, v1::View view) const {
  return Get(*connection_, timeout_, &Stub::GetPosterior, name, view);
}

absl::StatusOr<std::vector<v1::Posterior>> Client::ListPosteriors() const {
  return List(*connection_, timeout_, &Stub::ListPosteriors,
              &v1::ListPosteriorsResponse::mutable_posteriors);
}

absl::Status Client::DeletePosterior(const std::string& name, const std::string& uid) const {
  return Delete(*connection_, timeout_, &Stub::GetPosterior, &Stub::DeletePosterior, name, uid);
}

absl::StatusOr<v1::PlanResponse> Client::Plan(const v1::PlanRequest& request) const {
  return Call(*connection_, timeout_, &Stub::Plan, request);
}

absl::StatusOr<v1::PlanRouteResponse> Client::PlanRoute(const v1::PlanRouteRequest& request) const {
  return Call(*connection_, timeout_, &Stub::PlanRoute, request);
}

absl::StatusOr<v1::RateCellsResponse> Client::RateCells(const v1::RateCellsRequest& request) const {
  return Call(*connection_, timeout_, &Stub::RateCells, request);
}

absl::StatusOr<v1::PlanToTargetResponse> Client::PlanToTarget(
    const v1::PlanToTargetRequest& request) const {
  return Call(*connection_, timeout_, &Stub::PlanToTarget, request);
}

absl::StatusOr<v1::Question> Client::SuggestQuestion(
    const v1::SuggestQuestionRequest& request) const {
  return Call(*connection_, inference_timeout_, &Stub::SuggestQuestion, request);
}

absl::StatusOr<v1::ScorePolicyResponse> Client::ScorePolicy(
    const v1::ScorePolicyRequest& request) const {
  return Call(*connection_, timeout_, &Stub::ScorePolicy, request);
}

absl::StatusOr<v1::AnswerResponse> Client::Answer(v1::AnswerRequest request) const {
  return CallOnce(*connection_, inference_timeout_, &Stub::Answer, std::move(request));
}

absl::StatusOr<v1::Deployment> Client::CreateDeployment(const std::string& id,
                                                        v1::Deployment deployment) const {
  v1::CreateDeploymentRequest request;
  request.set_deployment_id(id);
  *request.mutable_deployment() = std::move(deployment);
  return Call(*connection_, timeout_, &Stub::CreateDeployment, request);
}

absl::StatusOr<v1::Deployment> Client::GetDeployment(const std::string& name) const {
  return Get(*connection_, timeout_, &Stub::GetDeployment, name, v1::VIEW_FULL);
}

absl::StatusOr<std::vector<v1::Deployment>> Client::ListDeployments() const {
  return List(*connection_, timeout_, &Stub::ListDeployments,
              &v1::ListDeploymentsResponse::mutable_deployments);
}

absl::StatusOr<v1::Deployment> Client::UpdateDeployment(v1::Deployment deployment) const {
  v1::UpdateDeploymentRequest request;
  *request.mutable_deployment() = std::move(deployment);
  return CallOnce(*connection_, timeout_, &Stub::UpdateDeployment, std::move(request));
}

absl::Status Client::DeleteDeployment(const std::string& name, const std::string& uid) const {
  return Delete(*connection_, timeout_, &Stub::GetDeployment, &Stub::DeleteDeployment, name, uid);
}

absl::StatusOr<std::vector<v1::Deployment>> Client::ListRevisions(
    const std::string& deployment) const {
  v1::ListRevisionsRequest request;
  request.set_deployment(deployment);
  return List(*connection_, timeout_, &Stub::ListRevisions,
              &v1::ListRevisionsResponse::mutable_revisions, request);
}

absl::StatusOr<v1::Deployment> Client::RollbackDeployment(const std::string& name, int64_t revision,
                                                          const std::string& etag) const {
  v1::RollbackDeploymentRequest request;
  request.set_name(name);
  request.set_revision(revision);
  request.set_etag(etag);
  return CallOnce(*connection_, timeout_, &Stub::RollbackDeployment, std::move(request));
}

absl::StatusOr<v1::Deployment> Client::AddZone(v1::AddZoneRequest request) const {
  return CallOnce(*connection_, timeout_, &Stub::AddZone, std::move(request));
}

absl::StatusOr<v1::Deployment> Client::DeleteZone(const std::string& deployment,
                                                  const std::string& zone) const {
  v1::DeleteZoneRequest request;
  request.set_deployment(deployment);
  request.set_zone(zone);
  return CallOnce(*connection_, timeout_, &Stub::DeleteZone, std::move(request));
}

absl::StatusOr<v1::ListEncountersResponse> Client::ListEncounters(const std::string& deployment,
                                                                  bool include_closed) const {
  v1::ListEncountersRequest request;
  request.set_deployment(deployment);
  request.set_include_closed(include_closed);
  return Call(*connection_, timeout_, &Stub::ListEncounters, request);
}

absl::StatusOr<v1::ListRobotsResponse> Client::ListRobots(const std::string& deployment) const {
  v1::ListRobotsRequest request;
  request.set_deployment(deployment);
  return Call(*connection_, timeout_, &Stub::ListRobots, request);
}

}  // namespace ird
