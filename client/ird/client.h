// The C++ client of ird-server: a method for each RPC, with deadlines, keepalive, retries and
// reconnection on by default. For the Control RPC, see <ird/control_stream.h>.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ird/client_options.h"
#include "ird/error.h"
#include "ird/v1/answer.pb.h"
#include "ird/v1/deployment.pb.h"
#include "ird/v1/fleet.pb.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/plan.pb.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/question.pb.h"
#include "ird/v1/resources.pb.h"
#include "ird/v1/reward.pb.h"
#include "ird/v1/route.pb.h"
#include "ird/v1/target.pb.h"

namespace ird {

class Connection;

// Thread-safe. Copies are cheap and share one connection. Errors keep the server's code and
// message, and ErrorOf gives their details. Resource names must be in full, as in "mdps/yard". List
// methods fetch every page and leave out the bulky fields. A Delete method that is given no `uid`
// looks it up first, so that a retry never deletes a newer resource of the same name.
class Client {
 public:
  using OnProgress = std::function<void(const v1::InferenceProgress&)>;

  // Fails only on bad options: the connection is made by the first call, and again when it is lost.
  static absl::StatusOr<Client> Connect(const ClientOptions& options = {});

  // The same connection, with another deadline for every call.
  Client WithTimeout(absl::Duration timeout) const;

  absl::StatusOr<v1::Mdp> CreateMdp(const std::string& id, v1::Mdp mdp) const;
  absl::StatusOr<v1::Mdp> GetMdp(const std::string& name, v1::View view = v1::VIEW_FULL) const;
  absl::StatusOr<std::vector<v1::Mdp>> ListMdps() const;
  absl::Status DeleteMdp(const std::string& name, const std::string& uid = "") const;

  absl::StatusOr<v1::ProxyReward> CreateProxyReward(const std::string& mdp, const std::string& id,
                                                    v1::ProxyReward proxy) const;
  absl::StatusOr<v1::ProxyReward> GetProxyReward(const std::string& name,
                                                 v1::View view = v1::VIEW_FULL) const;
  absl::StatusOr<std::vector<v1::ProxyReward>> ListProxyRewards(
      const std::string& mdp = "mdps/-") const;
  absl::Status DeleteProxyReward(const std::string& name, const std::string& uid = "") const;

  // `on_progress`, if given, is called on this thread while inference runs.
  absl::StatusOr<v1::Posterior> CreatePosterior(const std::string& id, v1::Posterior posterior,
                                                const OnProgress& on_progress = nullptr) const;
  absl::StatusOr<v1::Posterior> GetPosterior(const std::string& name,
                                             v1::View view = v1::VIEW_FULL) const;
  absl::StatusOr<std::vector<v1::Posterior>> ListPosteriors() const;
  absl::Status DeletePosterior(const std::string& name, const std::string& uid = "") const;

  absl::StatusOr<v1::PlanResponse> Plan(const v1::PlanRequest& request) const;
  absl::StatusOr<v1::ScorePolicyResponse> ScorePolicy(const v1::ScorePolicyRequest& request) const;
  absl::StatusOr<v1::PlanRouteResponse> PlanRoute(const v1::PlanRouteRequest& request) const;
  absl::StatusOr<v1::RateCellsResponse> RateCells(const v1::RateCellsRequest& request) const;
  absl::StatusOr<v1::PlanToTargetResponse> PlanToTarget(
      const v1::PlanToTargetRequest& request) const;
  absl::StatusOr<v1::Question> SuggestQuestion(const v1::SuggestQuestionRequest& request) const;
  absl::StatusOr<v1::AnswerResponse> Answer(v1::AnswerRequest request) const;

  absl::StatusOr<v1::Deployment> CreateDeployment(const std::string& id,
                                                  v1::Deployment deployment) const;
  absl::StatusOr<v1::Deployment> GetDeployment(const std::string& name) const;
  absl::StatusOr<std::vector<v1::Deployment>> ListDeployments() const;
  // Takes a deployment that was read from the server and then edited. Fails with ABORTED if it has
  // changed on the server since it was read.
  absl::StatusOr<v1::Deployment> UpdateDeployment(v1::Deployment deployment) const;
  absl::Status DeleteDeployment(const std::string& name, const std::string& uid = "") const;
  absl::StatusOr<std::vector<v1::Deployment>> ListRevisions(const std::string& deployment) const;
  // Goes back to `revision`, or undoes the last change if that is 0.
  absl::StatusOr<v1::Deployment> RollbackDeployment(const std::string& name, int64_t revision = 0,
                                                    const std::string& etag = "") const;
  absl::StatusOr<v1::Deployment> AddZone(v1::AddZoneRequest request) const;
  absl::StatusOr<v1::Deployment> DeleteZone(const std::string& deployment,
                                            const std::string& zone) const;
  absl::StatusOr<v1::ListEncountersResponse> ListEncounters(const std::string& deployment,
                                                            bool include_closed = false) const;
  absl::StatusOr<v1::ListRobotsResponse> ListRobots(const std::string& deployment) const;

 private:
  friend class ControlStream;

  Client(std::shared_ptr<const Connection> connection, const ClientOptions& options);

  std::shared_ptr<const Connection> connection_;
  absl::Duration timeout_;
  absl::Duration inference_timeout_;
};

}  // namespace ird
