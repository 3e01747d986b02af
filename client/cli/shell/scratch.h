// Resources that a demo or an experiment needs for a while. They have names that no user would
// choose, and are deleted at the end, so that a shared server is left as it was.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "ird/client.h"

namespace ird::cli {

// Each method gives the name of what it made.
class Scratch {
 public:
  explicit Scratch(Client client) : client_(std::move(client)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  absl::StatusOr<std::string> Store(const v1::Mdp& mdp);
  absl::StatusOr<std::string> Store(const std::string& mdp, const v1::ProxyReward& proxy);
  absl::StatusOr<std::string> Infer(const std::vector<std::string>& proxies,
                                    const v1::InferenceOptions& options = {});
  absl::StatusOr<std::string> Deploy(const std::string& mdp, const std::string& posterior);
  absl::StatusOr<v1::AnswerResponse> Answer(
      const v1::AnswerRequest& request);  // With prices, or a pick.

 private:
  Client client_;
  std::vector<std::string> mdps_;
  std::vector<std::string> proxies_;
  std::vector<std::string> posteriors_;
  std::vector<std::string> deployments_;
};

}  // namespace ird::cli
