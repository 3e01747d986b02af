// Times control steps from C++, since Python's own time would hide the server's.
//
//   stream-timer                 serves a bare echo, on the address that it prints, until its input
//   ends stream-timer SERVER ECHO     reads ControlRequests, each after its length, and sends each
//   to both
//
// For each request it prints the seconds of the step, of the echo and, if the request has changes,
// of a fresh PlanRoute from the same cell.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <chrono>
#include <iostream>

#include "ird/v1/service.grpc.pb.h"

namespace {

using ird::v1::ControlRequest;
using ird::v1::ControlResponse;
using ird::v1::IrdService;

class Echo final : public IrdService::Service {
  grpc::Status Control(grpc::ServerContext*,
                       grpc::ServerReaderWriter<ControlResponse, ControlRequest>* stream) override {
    ControlRequest request;
    while (stream->Read(&request)) stream->Write(ControlResponse());
    return grpc::Status::OK;
  }
};

void ServeEcho() {
  Echo echo;
  int port = 0;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                          .RegisterService(&echo)
                          .BuildAndStart();
  std::cout << "127.0.0.1:" << port << '\n' << std::flush;
  std::cin.get();
  server->Shutdown();
}

// Ends the program if `call` fails, since its time would mean nothing.
template <typename Call>
double Seconds(const Call& call) {
  const auto began = std::chrono::steady_clock::now();
  if (!call()) {
    std::cerr << "a call failed\n";
    std::_Exit(1);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

class Peer {
 public:
  explicit Peer(const std::string& address)
      : stub_(
            IrdService::NewStub(grpc::CreateChannel(address, grpc::InsecureChannelCredentials()))),
        stream_(stub_->Control(&context_)) {}

  ~Peer() {
    stream_->WritesDone();
    stream_->Finish();
  }

  bool Step(const ControlRequest& request) {
    return stream_->Write(request) && stream_->Read(&response_) && !response_.has_stop();
  }

  bool Route(const ird::v1::PlanRouteRequest& request) {
    grpc::ClientContext context;
    ird::v1::PlanRouteResponse response;
    return stub_->PlanRoute(&context, request, &response).ok();
  }

 private:
  std::unique_ptr<IrdService::Stub> stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<ControlRequest, ControlResponse>> stream_;
  ControlResponse response_;
};

void TimeSteps(Peer& server, Peer& echo) {
  google::protobuf::io::FileInputStream input(STDIN_FILENO);
  ird::v1::PlanRouteRequest route;
  for (ControlRequest request;
       google::protobuf::util::ParseDelimitedFromZeroCopyStream(&request, &input, nullptr);
       request.Clear()) {
    if (request.has_route()) route = request.route();
    *route.mutable_start() = request.cell();
    std::cout << Seconds([&] { return server.Step(request); }) << ' ' << Seconds([&] {
      return echo.Step(request);
    }) << ' ' << (request.changes().empty() && request.patches().empty() ? 0 : Seconds([&] {
      return server.Route(route);
    })) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    ServeEcho();
    return 0;
  }
  Peer server(argv[1]);
  Peer echo(argv[2]);
  TimeSteps(server, echo);
}
