// Wraps a typed handler as a Method. There is one function for each shape of RPC.
#pragma once

#include <string>
#include <type_traits>

#include "google/protobuf/arena.h"
#include "server/method.h"

namespace ird::server {

// Sends a response that is not the last.
template <typename Response>
using Send = absl::FunctionRef<void(const Response&)>;

// Waits at `gate`, if there is one, parses `wire` into `request`, and runs `handle`.
absl::Status Dispatch(Call& call, Gate* gate, std::string wire, google::protobuf::Message& request,
                      absl::FunctionRef<absl::Status()> handle);

template <typename Request, typename Response, typename Handle>
Method OneRequest(std::string name, Role role, Gate Backend::* gate, Handle handle) {
  struct Once final : Responder {
    Once(Call& call, Gate& gate, SendReport report, Handle handle)
        : call(call), gate(gate), report(std::move(report)), handle(handle) {}

    absl::StatusOr<const google::protobuf::Message*> Answer(std::string wire) override {
      auto& request = *Request::default_instance().New(&arena);
      auto& response = *Response::default_instance().New(&arena);
      IRD_RETURN_IF_ERROR(Dispatch(call, &gate, std::move(wire), request,
                                   [&] { return handle(call, report, request, response); }));
      if constexpr (requires { response.unconfirmed_seconds(); }) {
        if (call.unconfirmed_seconds) response.set_unconfirmed_seconds(*call.unconfirmed_seconds);
      }
      if constexpr (requires { response.revision(); }) {
        if (call.revision > 0) response.set_revision(call.revision);
      }
      return &response;
    }

    Call& call;
    Gate& gate;
    SendReport report;
    Handle handle;
    google::protobuf::Arena arena;
  };
  return {std::move(name), role, gate,
          [=](Call& call, SendReport report) -> std::unique_ptr<Responder> {
            return std::make_unique<Once>(call, call.backend().*gate, std::move(report), handle);
          }};
}

// A handler that takes its request as mutable may move parts of it into the response.
template <typename Request, typename Response>
Method Unary(std::string name, Role role, Gate Backend::* gate,
             absl::Status (*handler)(Call&, Request&, Response&)) {
  return OneRequest<std::remove_const_t<Request>, Response>(
      std::move(name), role, gate,
      [handler](Call& call, const SendReport&, Request& request, Response& response) {
        return handler(call, request, response);
      });
}

// Like Unary, for a handler that sends progress reports before its last response.
template <typename Request, typename Response>
Method Reporting(std::string name, Role role, Gate Backend::* gate,
                 absl::Status (*handler)(Call&, Request&, Send<Response>, Response&)) {
  return OneRequest<Request, Response>(
      std::move(name), role, gate,
      [handler](Call& call, const SendReport& report, Request& request, Response& last) {
        return handler(call, request, report, last);
      });
}

// A bidirectional stream. Each gets its own Stream(call), on which `step` turns one request into
// one response.
template <typename Stream, typename Request, typename Response>
Method Session(std::string name, Role role,
               absl::Status (Stream::*step)(const Request&, Response&)) {
  struct Steps final : Responder {
    Steps(Call& call, decltype(step) method) : call(call), stream(call), method(method) {}

    absl::StatusOr<const google::protobuf::Message*> Answer(std::string wire) override {
      google::protobuf::Arena arena;
      auto& request = *Request::default_instance().New(&arena);
      response.Clear();
      IRD_RETURN_IF_ERROR(Dispatch(call, nullptr, std::move(wire), request,
                                   [&] { return (stream.*method)(request, response); }));
      return &response;
    }

    Call& call;
    Stream stream;
    decltype(step) method;
    Response response;
  };
  return {std::move(name), role, &Backend::streams,
          [step](Call& call, const SendReport&) -> std::unique_ptr<Responder> {
            return std::make_unique<Steps>(call, step);
          }};
}

}  // namespace ird::server
