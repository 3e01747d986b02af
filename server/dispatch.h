// Makes a Method of a handler: one function for each shape of RPC.
#pragma once

#include <string>
#include <type_traits>

#include "google/protobuf/arena.h"
#include "server/method.h"

namespace ird::server {

// Sends a response that is not the last.
template <typename Response>
using Send = absl::FunctionRef<void(const Response&)>;

// Takes the one request of a call, waits at `gate`, runs `handle` and sends `response`. An `upload`
// also waits its turn to be read.
absl::Status ServeOnce(Call& call, Exchange& exchange, Gate& gate, bool upload,
                       google::protobuf::Message& request,
                       const google::protobuf::Message& response,
                       absl::FunctionRef<absl::Status()> handle);

// Answers each request of a stream with what `step` leaves in `response`.
absl::Status ServeStream(Call& call, Exchange& exchange, google::protobuf::Message& request,
                         google::protobuf::Message& response,
                         absl::FunctionRef<absl::Status()> step);

template <typename Request, typename Response, typename Handle>
Method OneRequest(std::string name, Role role, Gate Backend::* gate, Handle handle) {
  const bool upload = role == Role::kDesigner && gate != &Backend::lookups;
  return {std::move(name), role, gate, [=](Call& call, Exchange& exchange) {
            google::protobuf::Arena arena;
            auto& request = *google::protobuf::Arena::CreateMessage<Request>(&arena);
            auto& response = *google::protobuf::Arena::CreateMessage<Response>(&arena);
            return ServeOnce(call, exchange, call.backend().*gate, upload, request, response,
                             [&] { return handle(call, exchange, request, response); });
          }};
}

// A handler that takes its request as mutable may move parts of it into the response.
template <typename Request, typename Response>
Method Unary(std::string name, Role role, Gate Backend::* gate,
             absl::Status (*handler)(Call&, Request&, Response&)) {
  return OneRequest<std::remove_const_t<Request>, Response>(
      std::move(name), role, gate,
      [handler](Call& call, Exchange&, Request& request, Response& response) {
        return handler(call, request, response);
      });
}

// The same, for a handler that sends reports before its last response.
template <typename Request, typename Response>
Method Reporting(std::string name, Role role, Gate Backend::* gate,
                 absl::Status (*handler)(Call&, Request&, Send<Response>, Response&)) {
  return OneRequest<Request, Response>(
      std::move(name), role, gate,
      [handler](Call& call, Exchange& exchange, Request& request, Response& last) {
        return handler(
            call, request, [&](const Response& report) { exchange.Write(report, false); }, last);
      });
}

template <typename Stream, typename Request, typename Response>
absl::Status ServeSession(Call& call, Exchange& exchange,
                          absl::Status (Stream::*step)(const Request&, Response&)) {
  Stream stream(call);
  Request request;
  Response response;
  return ServeStream(call, exchange, request, response,
                     [&] { return (stream.*step)(request, response); });
}

// Each stream gets a Stream(call), whose Step turns one request into one response.
template <typename Stream>
Method Session(std::string name, Role role) {
  return {std::move(name), role, &Backend::streams, [](Call& call, Exchange& exchange) {
            return ServeSession(call, exchange, &Stream::Step);
          }};
}

}  // namespace ird::server
