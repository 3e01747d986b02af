#include "client/cli/experiments/scratch.h"

#include "base/status.h"
#include "client/cli/names.h"

namespace ird::cli {

Scratch::~Scratch() {
  // After one failure the rest would fail too: the server is gone, or they are still depended on.
  absl::Status status;
  for (const std::string& name : posteriors_)
    status = status.ok() ? client_.DeletePosterior(name) : status;
  for (const std::string& name : proxies_)
    status = status.ok() ? client_.DeleteProxyReward(name) : status;
  for (const std::string& name : mdps_) status = status.ok() ? client_.DeleteMdp(name) : status;
}

absl::StatusOr<std::string> Scratch::Store(const v1::Mdp& mdp) {
  IRD_ASSIGN_OR_RETURN(const v1::Mdp made, client_.CreateMdp(UniqueId("experiment"), mdp));
  return mdps_.emplace_back(made.name());
}

absl::StatusOr<std::string> Scratch::Store(const std::string& mdp, const v1::ProxyReward& proxy) {
  IRD_ASSIGN_OR_RETURN(const v1::ProxyReward made,
                       client_.CreateProxyReward(mdp, UniqueId("experiment"), proxy));
  return proxies_.emplace_back(made.name());
}

absl::StatusOr<std::string> Scratch::Infer(const std::vector<std::string>& proxies,
                                           const v1::InferenceOptions& options) {
  v1::Posterior posterior;
  posterior.mutable_proxy_rewards()->Add(proxies.begin(), proxies.end());
  *posterior.mutable_options() = options;
  IRD_ASSIGN_OR_RETURN(const v1::Posterior made,
                       client_.CreatePosterior(UniqueId("experiment"), posterior));
  return posteriors_.emplace_back(made.name());
}

}  // namespace ird::cli
