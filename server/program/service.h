// Carries the table of methods over gRPC, and checks, counts and logs each call.
#pragma once

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/security/auth_metadata_processor.h>

#include <atomic>
#include <optional>

#include "server/access/credentials.h"
#include "server/method.h"
#include "server/program/metrics.h"
#include "server/program/pollers.h"

namespace ird::server {

inline constexpr char kServiceName[] = "ird.v1.IrdService";

// Requires a credential for reflection, whose caller can hold a thread for as long as it likes.
std::shared_ptr<grpc::AuthMetadataProcessor> GuardReflection(const CurrentCredentials& credentials);

// Every method is served as a stream of bytes, which is what any RPC is on the wire. So, unlike in
// a generated service, a request is read only once its caller is known, and is parsed only once it
// has been admitted.
class Service {
 public:
  Service(Backend& backend, const CurrentCredentials& credentials, Metrics& metrics,
          double slow_call_seconds, grpc::ServerBuilder& builder);

  void Start();  // Call this once the gRPC server has been built.
  void Join();   // Call this after the gRPC server is shut down, and before it is destroyed.

  int calls_in_progress() const { return calls_in_progress_; }  // Streams do not count.

 private:
  class Rpc;

  Backend& backend_;
  const CurrentCredentials& credentials_;
  Metrics& metrics_;
  const double slow_call_seconds_;
  std::atomic<int> calls_in_progress_ = 0;
  std::atomic<int> rpcs_ = 0;  // Includes those that are waiting for a caller.
  grpc::AsyncGenericService generic_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::optional<Pollers> pollers_;
};

}  // namespace ird::server
