// The world that a command works on: a file, a stored MDP or a deployment.
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/status.h"
#include "client/cli/shell/flags.h"
#include "client/cli/shell/names.h"
#include "client/formats/world.h"
#include "ird/client.h"

namespace ird::cli {

// Ids have no dots or slashes, so an argument with one is a file, unless it starts with "mdps/".
class WorldArgument {
 public:
  // Declares WORLD, --deployment, and the flags that say how to read a file.
  void Declare(Flags& flags);
  // Like Declare, for a command that takes only a file.
  void DeclareFile(Flags& flags);

  const std::string& typed() const { return typed_.empty() ? deployment_id_ : typed_; }
  const formats::WorldOptions& options() const { return options_; }
  bool is_deployment() const { return !deployment_id_.empty(); }
  bool is_file() const;
  // The MDP's full name. For a deployment, call Load or LoadGrid first.
  std::string stored_name() const;
  // Set by Load or LoadGrid. Empty without --deployment.
  const v1::Deployment& deployment() const { return deployment_; }

  // Reads the file, once, and prints the reader's notes.
  absl::StatusOr<const v1::Mdp*> Read();
  // The whole world, from the file or else from the server.
  absl::StatusOr<const v1::Mdp*> Load(const Client& client);

  // The world's grid, or null for a tabular world. A stored tabular world, which may be large, is
  // not downloaded.
  absl::StatusOr<const v1::Grid*> LoadGrid(const Client& client);

  // What has been read or fetched so far, which may be nothing.
  const formats::World& loaded() const { return world_; }

  // Sets the request's `mdp`, `inline_mdp` or `deployment`.
  template <typename Request>
  absl::Status Fill(Request& request) {
    if (is_deployment()) {
      request.set_deployment(DeploymentName(deployment_id_));
      return CheckStored();
    }
    if (is_file()) {
      IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, Read());
      *request.mutable_inline_mdp() = *mdp;
      return absl::OkStatus();
    }
    request.set_mdp(stored_name());
    return CheckStored();
  }

  // If `status` is a server's error about a world read from a file, adds the file and the line.
  absl::Status Locate(const absl::Status& status) const;

  template <typename T>
  absl::StatusOr<T> Locate(absl::StatusOr<T> reply) const {
    if (reply.ok()) return reply;
    return Locate(reply.status());
  }

 private:
  void DeclareOptions(Flags& flags);
  absl::Status CheckStored() const;
  absl::Status FindStored(const Client& client);

  std::string typed_;
  std::string deployment_id_;
  v1::Deployment deployment_;
  bool file_only_ = false;
  formats::WorldOptions options_;
  formats::World world_;
  bool loaded_ = false;
};

}  // namespace ird::cli
