#include "client/cli/shell/temporary_resources.h"

#include "base/status.h"
#include "client/cli/shell/names.h"

namespace ird::cli {

TemporaryResources::~TemporaryResources() {
  // Stops at the first failure: either the server is gone, or the resource that is left depends on
  // those that would be deleted next.
  absl::Status status;
  for (const std::string& name : deployments_)
    status = status.ok() ? client_.DeleteDeployment(name) : status;
  for (const std::string& name : posteriors_)
    status = status.ok() ? client_.DeletePosterior(name) : status;
  for (const std::string& name : proxies_)
    status = status.ok() ? client_.DeleteProxyReward(name) : status;
  for (const std::string& name : mdps_) status = status.ok() ? client_.DeleteMdp(name) : status;
}

absl::StatusOr<std::string> TemporaryResources::Store(const v1::Mdp& mdp) {
  IRD_ASSIGN_OR_RETURN(const v1::Mdp made, client_.CreateMdp(UniqueId("experiment"), mdp));
  return mdps_.emplace_back(made.name());
}

absl::StatusOr<std::string> TemporaryResources::Store(const std::string& mdp,
                                                      const v1::ProxyReward& proxy) {
  IRD_ASSIGN_OR_RETURN(const v1::ProxyReward made,
                       client_.CreateProxyReward(mdp, UniqueId("experiment"), proxy));
  return proxies_.emplace_back(made.name());
}

absl::StatusOr<std::string> TemporaryResources::Infer(const std::vector<std::string>& proxies,
                                                      const v1::InferenceOptions& options) {
  v1::Posterior posterior;
  posterior.mutable_proxy_rewards()->Add(proxies.begin(), proxies.end());
  *posterior.mutable_options() = options;
  IRD_ASSIGN_OR_RETURN(const v1::Posterior made,
                       client_.CreatePosterior(UniqueId("experiment"), posterior));
  return posteriors_.emplace_back(made.name());
}

absl::StatusOr<std::string> TemporaryResources::Deploy(const std::string& mdp,
                                                       const std::string& posterior) {
  v1::Deployment deployment;
  deployment.set_mdp(mdp);
  deployment.set_posterior(posterior);
  IRD_ASSIGN_OR_RETURN(deployment, client_.CreateDeployment(UniqueId("experiment"), deployment));
  return deployments_.emplace_back(deployment.name());
}

absl::StatusOr<v1::AnswerResponse> TemporaryResources::Answer(const v1::AnswerRequest& request) {
  IRD_ASSIGN_OR_RETURN(v1::AnswerResponse response, client_.Answer(request));
  posteriors_.push_back(response.posterior().name());
  proxies_.push_back(*response.posterior().proxy_rewards().rbegin());
  return response;
}

}  // namespace ird::cli
