// Carries the table of methods over gRPC, and checks, counts and logs each call.
#pragma once

#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/support/sync_stream.h>

#include <atomic>

#include "server/access/credentials.h"
#include "server/method.h"
#include "server/operations/metrics.h"

namespace ird::server {

inline constexpr char kServiceName[] = "ird.v1.IrdService";

// Reflection keeps a thread for as long as its caller likes, so it needs a credential too.
std::shared_ptr<grpc::AuthMetadataProcessor> GuardReflection(const Credentials& credentials);

// Every method is registered as a stream of bytes, which is what any RPC is on the wire. So, unlike
// in a generated service, a request is read only once its caller is known, and is parsed only once
// it has been admitted.
class Service final : public grpc::Service {
 public:
  using Stream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  Service(Backend& backend, const Credentials& credentials, Metrics& metrics,
          double slow_call_seconds);

  int calls_in_progress() const { return calls_in_progress_; }  // Streams do not count.

 private:
  class Caller;

  grpc::Status Serve(const Method& method, grpc::ServerContext& context, Stream& stream);
  void Report(const Method& method, const grpc::ServerContext& context, const absl::Status& status,
              double seconds) const;

  Backend& backend_;
  const Credentials& credentials_;
  Metrics& metrics_;
  const double slow_call_seconds_;
  std::vector<std::string> paths_;  // gRPC only borrows them.
  std::atomic<int> calls_in_progress_ = 0;
};

}  // namespace ird::server
