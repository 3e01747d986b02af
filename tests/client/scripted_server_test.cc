// The client against a server that fails on cue, and records what it was sent.
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <grpcpp/grpcpp.h>
#include <gtest/gtest.h>

#include <deque>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "ird/client.h"
#include "ird/control_stream.h"
#include "ird/v1/service.grpc.pb.h"

namespace ird {
namespace {

using ::testing::ElementsAre;

const grpc::Status kDown(grpc::StatusCode::UNAVAILABLE, "draining");

v1::ControlRequest Report(const std::string& text) {
  v1::ControlRequest report;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &report));
  return report;
}

std::string Text(const std::string& text) { return Report(text).ShortDebugString(); }

class Scripted : public testing::Test, public v1::IrdService::Service {
 protected:
  Scripted() {
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
    server_ = builder.RegisterService(this).BuildAndStart();
    options_.address = "127.0.0.1:" + std::to_string(port);
  }

  Client Connect() const { return Client::Connect(options_).value(); }

  ControlStream Stream(absl::Duration timeout = absl::Minutes(1)) const {
    v1::PlanRouteRequest task;
    task.set_mdp("mdps/depot");
    return ControlStream(Connect().WithTimeout(timeout), task);
  }

  // How the next requests end. Once these run out, requests succeed.
  void Script(std::deque<grpc::Status> statuses) {
    const absl::MutexLock lock(&mutex_);
    script_ = std::move(statuses);
  }

  std::vector<std::string> received() {
    const absl::MutexLock lock(&mutex_);
    return received_;
  }

  ClientOptions options_;
  absl::Notification slow_reply_;  // A request for step 99 waits for this.

 private:
  grpc::Status Receive(const std::string& request) {
    const absl::MutexLock lock(&mutex_);
    received_.push_back(request);
    if (script_.empty()) return grpc::Status::OK;
    grpc::Status status = script_.front();
    script_.pop_front();
    return status;
  }

  grpc::Status DeleteMdp(grpc::ServerContext* context, const v1::DeleteMdpRequest* /*request*/,
                         google::protobuf::Empty* /*reply*/) override {
    const auto header = context->client_metadata().find("authorization");
    if (header == context->client_metadata().end()) return Receive("");
    return Receive(std::string(header->second.data(), header->second.size()));
  }

  grpc::Status ListMdps(grpc::ServerContext* /*context*/, const v1::ListMdpsRequest* request,
                        v1::ListMdpsResponse* page) override {
    const std::string token = request->page_token() + "x";
    if (token != "xx") page->add_mdps()->set_name(token);  // A page may be empty and not the last.
    if (token != "xxx") page->set_next_page_token(token);
    return grpc::Status::OK;
  }

  grpc::Status Control(
      grpc::ServerContext* /*context*/,
      grpc::ServerReaderWriter<v1::ControlResponse, v1::ControlRequest>* stream) override {
    for (v1::ControlRequest request; stream->Read(&request);) {
      if (grpc::Status status = Receive(request.ShortDebugString()); !status.ok()) return status;
      if (request.step() == 99) slow_reply_.WaitForNotification();
      v1::ControlResponse reply;
      reply.mutable_move()->set_action(request.step());
      stream->Write(reply);
    }
    return grpc::Status::OK;
  }

  absl::Mutex mutex_;
  std::deque<grpc::Status> script_;
  std::vector<std::string> received_;
  std::unique_ptr<grpc::Server> server_;
};

TEST_F(Scripted, OutagesAndOverloadAreRetried) {
  Script({kDown, {grpc::StatusCode::RESOURCE_EXHAUSTED, "busy; try again later"}, kDown});
  EXPECT_TRUE(Connect().DeleteMdp("mdps/a").ok());
  EXPECT_EQ(received().size(), 4);
}

TEST_F(Scripted, RefusalsAreNotRetriedAndKeepTheirWords) {
  Script({{grpc::StatusCode::RESOURCE_EXHAUSTED, "too large"}});
  EXPECT_EQ(Connect().DeleteMdp("mdps/a"), absl::ResourceExhaustedError("too large"));
  EXPECT_EQ(received().size(), 1);
}

TEST_F(Scripted, RetriesCanBeTurnedOff) {
  options_.retry_for = absl::ZeroDuration();
  Script({kDown});
  EXPECT_EQ(Connect().DeleteMdp("mdps/a"), absl::UnavailableError("draining"));
}

TEST_F(Scripted, TheTokenIsSentAsABearer) {
  options_.token = " secret\r\n";
  EXPECT_TRUE(Connect().DeleteMdp("mdps/a").ok());
  EXPECT_THAT(received(), ElementsAre("Bearer secret"));
}

TEST_F(Scripted, ListsFollowEveryPage) {
  const std::vector<v1::Mdp> mdps = Connect().ListMdps().value();
  ASSERT_EQ(mdps.size(), 2);
  EXPECT_EQ(mdps[0].name(), "x");
  EXPECT_EQ(mdps[1].name(), "xxx");
}

TEST_F(Scripted, ABrokenStreamReplaysTheTaskTheLatestChangesAndThePosition) {
  const std::string task = "route { mdp: 'mdps/depot' }";
  const std::string first = "changes { cell { x: 1 } blocked: true } changes { pose { x: 2 } }";
  const std::string second = "cell { y: 5 } changes { cell { x: 1 } }";
  ControlStream stream = Stream();
  ASSERT_TRUE(stream.Step(Report(first)).ok());
  ASSERT_TRUE(stream.Step(Report(second)).ok());
  EXPECT_EQ(stream.resumptions(), 0);
  Script({kDown});
  ASSERT_TRUE(stream.Step().ok());
  EXPECT_EQ(stream.resumptions(), 1);
  EXPECT_THAT(received(), ElementsAre(Text(task + first), Text(second), Text("cell { y: 5 }"),
                                      Text(task + "changes { pose { x: 2 } }" + second)));
}

TEST_F(Scripted, OnlyTheRefusedChangeIsForgotten) {
  const std::string good = "changes { cell { x: 1 } blocked: true }";
  ControlStream stream = Stream();
  Script({{grpc::StatusCode::INVALID_ARGUMENT, "changes[1].cell: is off the map"}});
  EXPECT_EQ(stream.Step(Report(good + "changes { cell { x: -1 } }")).status().code(),
            absl::StatusCode::kInvalidArgument);
  ASSERT_TRUE(stream.Step().ok());
  EXPECT_EQ(received().back(), Text("route { mdp: 'mdps/depot' }" + good));
}

TEST_F(Scripted, AStepAfterATimeoutKeepsTheStreamAndNeverGetsTheStaleReply) {
  ControlStream stream = Stream(absl::Milliseconds(20));
  EXPECT_EQ(stream.Step(Report("step: 99")).status().code(), absl::StatusCode::kDeadlineExceeded);
  slow_reply_.Notify();
  absl::StatusOr<v1::ControlResponse> reply;
  do {
    reply = stream.Step(Report("step: 7"));
  } while (absl::IsDeadlineExceeded(reply.status()));
  EXPECT_EQ(reply.value().move().action(), 7);
  EXPECT_EQ(received().back(), "step: 7");
}

}  // namespace
}  // namespace ird
