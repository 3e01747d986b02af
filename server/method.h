// An RPC without its transport, so that tests and fuzzers can call it the way that gRPC does.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/types/span.h"
#include "google/protobuf/message.h"
#include "server/call.h"

namespace ird::server {

// A later role may do all that an earlier one may.
enum class Role { kRobot, kDesigner };

// Sends a response that is not the last.
using SendReport = std::function<void(const google::protobuf::Message&)>;

// Answers the one request of a call, or each request of a stream.
class Responder {
 public:
  virtual ~Responder() = default;

  // `request` is serialised. The response is valid until the next Answer. An error ends the call.
  virtual absl::StatusOr<const google::protobuf::Message*> Answer(std::string request) = 0;
};

struct Method {
  bool is_stream() const { return gate == &Backend::streams; }
  // Whether the request may be large, and so must wait for a turn before it is read.
  bool is_upload() const { return name.starts_with("Create") || name == "InferPosterior"; }

  std::string name;      // As in service.proto.
  Role role;             // The lowest role that may call it.
  Gate Backend::* gate;  // Where it waits for its turn.
  std::function<std::unique_ptr<Responder>(Call&, SendReport)> open;
};

// Every RPC of the service.
absl::Span<const Method> Methods();

}  // namespace ird::server
