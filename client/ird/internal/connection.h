// The gRPC channel behind a Client, and the rules by which its calls are made and retried.
#pragma once

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ird/client_options.h"
#include "ird/v1/service.grpc.pb.h"

namespace ird {

// Converts a gRPC status, keeping the details that ErrorOf reads.
absl::Status ToStatus(const grpc::Status& status);

class Connection {
 public:
  static absl::StatusOr<std::shared_ptr<const Connection>> Open(const ClientOptions& options);

  Connection(const ClientOptions& options, std::shared_ptr<grpc::Channel> channel,
             std::string token);

  v1::IrdService::Stub& stub() const { return *stub_; }

  // A context for one attempt at a call.
  std::unique_ptr<grpc::ClientContext> NewContext(absl::Time deadline) const;

  // Repeats `attempt`, with exponential backoff, while it fails as UNAVAILABLE or with a retry
  // delay. Gives up at `deadline` or after ClientOptions::retry_for. Every RPC is safe to repeat.
  absl::Status Retry(absl::Time deadline, absl::FunctionRef<absl::Status()> attempt) const;

 private:
  void Pause(absl::Duration pause) const;

  std::string address_;
  absl::Duration retry_for_;
  std::string token_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::IrdService::Stub> stub_;
};

}  // namespace ird
