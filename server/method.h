// An RPC as the server sees it, with no transport: tests and fuzzers call it as gRPC does.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/types/span.h"
#include "google/protobuf/message.h"
#include "server/call.h"

namespace ird::server {

// Each may do all that the one before may.
enum class Role { kRobot, kDesigner };

// The caller's end of one call.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // Waits for the next serialised request, which lasts until Release or the next Read. None if the
  // caller has no more, or has gone.
  virtual std::optional<absl::string_view> Read() = 0;
  virtual void Release() {}
  // False if the caller has gone.
  virtual bool Write(const google::protobuf::Message& response, bool last) = 0;
};

struct Method {
  std::string name;      // As in service.proto.
  Role role;             // The least that may call it.
  Gate Backend::* gate;  // Where it waits for its turn; `streams` makes it a stream.
  // Admits the call, reads its requests and writes its responses.
  std::function<absl::Status(Call&, Exchange&)> serve;
};

// Every RPC of the service.
absl::Span<const Method> Methods();

}  // namespace ird::server
