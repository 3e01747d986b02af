// A real server with a generated stub, and the small worlds that the server's tests share.
#pragma once

#include <gmock/gmock.h>
#include <grpcpp/grpcpp.h>

#include <string>
#include <vector>

#include "ird/v1/service.grpc.pb.h"
#include "tests/support/server_process.h"

namespace ird::test {

using Stub = v1::IrdService::Stub;

void ParseText(const std::string& text, google::protobuf::Message& message);

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  ParseText(text, message);
  return message;
}

// '.' is dirt, 'g' grass, 'L' lava, '#' a wall and 'T' the target. The start is the top left.
v1::Mdp Drawn(const std::vector<std::string>& rows, int horizon = 0);
v1::Mdp Yard();
// All dirt, with the target in the far corner.
v1::Mdp Field(int side, int horizon);

std::shared_ptr<grpc::Channel> Connect(const std::string& address,
                                       const std::shared_ptr<grpc::ChannelCredentials>&
                                           credentials = grpc::InsecureChannelCredentials());

// Matches a status with that code, whose message holds `words`.
testing::Matcher<grpc::Status> IsRefused(grpc::StatusCode code, const std::string& words = "");
// Matches INVALID_ARGUMENT as a fault of exactly that field.
testing::Matcher<grpc::Status> Blames(const std::string& field);

template <typename Request, typename Response>
using Rpc = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

class Served : public ServerProcess {
 public:
  explicit Served(std::vector<std::string> flags = {});

  Stub& stub() { return stub_; }

  template <typename Request, typename Response>
  grpc::Status Try(Rpc<Request, Response> rpc, const Request& request, Response* out = nullptr) {
    grpc::ClientContext context;
    context.set_wait_for_ready(true);
    Response ignored;
    return (stub_.*rpc)(&context, request, out != nullptr ? out : &ignored);
  }
  template <typename Request, typename Response>
  grpc::Status Try(Rpc<Request, Response> rpc, const std::string& text) {
    return Try(rpc, Parse<Request>(text));
  }

  // `request` is a message or its text. A failure ends the test.
  template <typename Request, typename Response, typename Given>
  Response Call(Rpc<Request, Response> rpc, const Given& request) {
    Response response;
    grpc::Status status;
    if constexpr (std::is_same_v<Given, Request>) {
      status = Try(rpc, request, &response);
    } else {
      status = Try(rpc, Parse<Request>(request), &response);
    }
    if (!status.ok()) throw std::runtime_error(status.error_message());
    return response;
  }

  v1::Mdp CreateMdp(const std::string& id, const v1::Mdp& mdp);
  // Makes mdps/{id}/proxyRewards/first, and returns a request for posteriors/{id} from it.
  v1::CreatePosteriorRequest Teach(const std::string& id = "yard", const v1::Mdp& mdp = Yard());

  // All that Prometheus would scrape, and the value of one series there; 0 if it is absent.
  std::string Scrape() const;
  double Metric(const std::string& series) const;
  // Waits until `series` has that value.
  bool Reaches(const std::string& series, double value) const;

 private:
  Stub stub_;
};

v1::CreateMdpRequest MdpRequest(const std::string& id, const v1::Mdp& mdp);

}  // namespace ird::test

namespace grpc {
void PrintTo(const Status& status, std::ostream* out);
}
