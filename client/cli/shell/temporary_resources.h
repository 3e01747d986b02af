// Temporary resources for a demo or an experiment. They get random names and are deleted by the
// destructor, so that a shared server is left as it was.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "ird/client.h"

namespace ird::cli {

// Store, Infer and Deploy return the full name of the resource that they create.
class TemporaryResources {
 public:
  explicit TemporaryResources(Client client) : client_(std::move(client)) {}
  TemporaryResources(const TemporaryResources&) = delete;
  TemporaryResources& operator=(const TemporaryResources&) = delete;
  ~TemporaryResources();

  absl::StatusOr<std::string> Store(const v1::Mdp& mdp);
  absl::StatusOr<std::string> Store(const std::string& mdp, const v1::ProxyReward& proxy);
  absl::StatusOr<std::string> Infer(const std::vector<std::string>& proxies,
                                    const v1::InferenceOptions& options = {});
  absl::StatusOr<std::string> Deploy(const std::string& mdp, const std::string& posterior);
  // `request` must hold prices or a pick: the new posterior's last proxy reward is deleted too.
  absl::StatusOr<v1::AnswerResponse> Answer(const v1::AnswerRequest& request);

 private:
  Client client_;
  std::vector<std::string> mdps_;
  std::vector<std::string> proxies_;
  std::vector<std::string> posteriors_;
  std::vector<std::string> deployments_;
};

}  // namespace ird::cli
