#include <sched.h>

#include <future>
#include <list>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "tests/server/served.h"

namespace ird::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr char kInferences[] = R"(ird_running{kind="inferences"})";
constexpr char kQueued[] = R"(ird_waiting{kind="inferences"})";

// An inference that would take hours.
v1::CreatePosteriorRequest Endless(Served& server) {
  v1::CreatePosteriorRequest request = server.Teach("field", Field(32, 400));
  request.mutable_posterior()->mutable_options()->set_sample_count(1'000'000);
  return request;
}

// A call in progress, which is cancelled at the latest when this is destroyed.
class Pending {
 public:
  Pending(Served& server, const v1::CreatePosteriorRequest& request)
      : status_(std::async(std::launch::async, [this, &server, request] {
          v1::Posterior posterior;
          return server.stub().CreatePosterior(&context_, request, &posterior);
        })) {}
  ~Pending() { context_.TryCancel(); }

  grpc::Status Wait() { return status_.get(); }

 private:
  grpc::ClientContext context_;
  std::future<grpc::Status> status_;
};

// A control stream that has taken its first step.
class Robot {
 public:
  explicit Robot(Served& server) : stream_(server.stub().Control(&context_)) {
    auto opening = Parse<v1::ControlRequest>(
        "plan { reward { weights { values { key: 'dirt' value: -1 } } } }");
    *opening.mutable_plan()->mutable_inline_mdp() = Yard();
    opened_ = Step(opening);
  }

  bool opened() const { return opened_; }
  bool Step(const v1::ControlRequest& request = Parse<v1::ControlRequest>("state: 1 step: 1")) {
    v1::ControlResponse response;
    return stream_->Write(request) && stream_->Read(&response);
  }
  grpc::Status Finish() { return stream_->Finish(); }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::ControlRequest, v1::ControlResponse>> stream_;
  bool opened_ = false;
};

int IdleThreads(pid_t process) {
  int count = 0;
  for (const auto& task :
       std::filesystem::directory_iterator("/proc/" + std::to_string(process) + "/task")) {
    count += sched_getscheduler(std::stoi(task.path().filename())) == SCHED_IDLE;
  }
  return count;
}

bool IsServing(const std::string& address) {
  grpc::ClientContext context;
  grpc::health::v1::HealthCheckResponse response;
  grpc::health::v1::Health::Stub(Connect(address)).Check(&context, {}, &response);
  return response.status() == response.SERVING;
}

TEST(OperationsTest, CancellingStopsAnInferenceAndStoresNothing) {
  Served server;
  {
    const Pending inference(server, Endless(server));
    ASSERT_TRUE(server.Reaches(kInferences, 1));
  }
  EXPECT_TRUE(server.Reaches(R"(ird_calls_total{code="CANCELLED",method="CreatePosterior"})", 1));
  EXPECT_EQ(server.Call(&Stub::ListPosteriors, "").posteriors_size(), 0);
}

TEST(OperationsTest, ADeadlineStopsAPlan) {
  Served server;
  // Every state leads to every other, for a million steps: several minutes of work.
  constexpr int kStates = 900;
  auto request = Parse<v1::CreateMdpRequest>("mdp_id: 'dense' mdp { horizon: 1000000 }");
  v1::Tabular& dense = *request.mutable_mdp()->mutable_tabular();
  dense.set_state_count(kStates);
  dense.set_action_count(1);
  dense.mutable_initial_distribution()->Resize(kStates, 1.0 / kStates);
  dense.mutable_actions()->Resize(kStates * kStates, 0);
  dense.mutable_probabilities()->Resize(kStates * kStates, 1.0 / kStates);
  for (int i = 0; i < kStates * kStates; ++i) {
    dense.add_states(i / kStates);
    dense.add_next_states(i % kStates);
  }
  dense.add_features()->set_name("time");
  dense.mutable_features(0)->mutable_values()->Resize(kStates, 1);
  server.Call(&Stub::CreateMdp, request);

  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
  v1::PlanResponse response;
  const auto plan = Parse<v1::PlanRequest>(
      "mdp: 'mdps/dense' reward { weights { values { key: 'time' value: 1 } } }");
  EXPECT_THAT(server.stub().Plan(&context, plan, &response), IsRefused(grpc::DEADLINE_EXCEEDED));
  EXPECT_TRUE(server.Reaches(R"(ird_running{kind="plans"})", 0));
  // Inference would take thousands of such sweeps, and is refused outright.
  EXPECT_THAT(server.Try(&Stub::CreateProxyReward,
                         "parent: 'mdps/dense' proxy_reward_id: 'x' proxy_reward { weights {} }"),
              IsRefused(grpc::RESOURCE_EXHAUSTED, "over the limit"));
}

TEST(OperationsTest, ADeadlineStopsALearnerWhoseEpisodesAreShort) {
  Served server;
  auto request = Parse<v1::PlanToTargetRequest>(
      "reward { weights { values { key: 'dirt' value: 1 } } } target: 1 learning { episode_count: "
      "100000000 }");
  *request.mutable_inline_mdp() = Drawn({"..T"}, 1);
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
  v1::PlanToTargetResponse response;
  EXPECT_THAT(server.stub().PlanToTarget(&context, request, &response),
              IsRefused(grpc::DEADLINE_EXCEEDED));
  EXPECT_TRUE(server.Reaches(R"(ird_running{kind="plans"})", 0));
}

TEST(OperationsTest, AStreamNeedsNoThreadOfItsOwn) {
  Served server({"--threads=2"});
  std::list<Robot> robots;
  for (int i = 0; i < 300; ++i) ASSERT_TRUE(robots.emplace_back(server).opened());
  const std::filesystem::directory_iterator threads(
      absl::StrCat("/proc/", server.process().pid(), "/task"));
  EXPECT_LT(std::distance(begin(threads), end(threads)), 50);
  for (Robot& robot : robots) EXPECT_TRUE(robot.Step());
}

TEST(OperationsTest, OverloadIsRefusedWhileOtherKindsOfCallGoOn) {
  Served server({"--threads=1", "--queue=1", "--streams=1"});
  const v1::CreatePosteriorRequest endless = Endless(server);
  const Pending first(server, endless);
  const Pending second(server, endless);
  ASSERT_TRUE(server.Reaches(kInferences, 2));
  {
    const Pending queued(server, endless);
    ASSERT_TRUE(server.Reaches(kQueued, 1));
    EXPECT_THAT(server.Try(&Stub::CreatePosterior, endless),
                IsRefused(grpc::RESOURCE_EXHAUSTED, "try again later"));
  }
  EXPECT_TRUE(server.Reaches(kQueued, 0));
  server.CreateMdp("yard", Yard());

  Robot robot(server);
  EXPECT_TRUE(robot.opened());
  EXPECT_THAT(Robot(server).Finish(), IsRefused(grpc::RESOURCE_EXHAUSTED, "streams"));
  EXPECT_TRUE(robot.Step());
}

TEST(OperationsTest, ARequestThatCouldOutgrowTheMemoryIsNotTakenIn) {
  Served server({"--memory=16"});
  EXPECT_THAT(server.Try(&Stub::CreateMdp, MdpRequest("field", Field(2100, 1))),
              IsRefused(grpc::RESOURCE_EXHAUSTED, "larger than max"));
  grpc::ClientContext context;
  context.set_compression_algorithm(GRPC_COMPRESS_GZIP);
  v1::Mdp response;
  EXPECT_THAT(server.stub().CreateMdp(&context, MdpRequest("field", Field(100, 1)), &response),
              IsRefused(grpc::UNIMPLEMENTED, "gzip"));
  EXPECT_EQ(server.Call(&Stub::ListMdps, "").mdps_size(), 0);
}

TEST(OperationsTest, InferenceGivesWayOnceARobotIsSteered) {
  Served server({"--threads=2"});
  const pid_t pid = server.process().pid();
  if (sched_getscheduler(pid) == SCHED_IDLE) GTEST_SKIP() << "every thread gives way already";
  std::optional<Pending> inference(std::in_place, server, Endless(server));
  ASSERT_TRUE(server.Reaches(kInferences, 1));
  EXPECT_EQ(IdleThreads(pid), 0);
  Robot robot(server);
  EXPECT_TRUE(Eventually([&] { return robot.Step() && IdleThreads(pid) == 2; }));
  inference.reset();
  EXPECT_TRUE(Eventually([&] { return IdleThreads(pid) == 0; }));
}

TEST(OperationsTest, SigtermReportsNotServingBeforeItStopsTakingCalls) {
  Served server({"--drain-delay=1000", "--health-listen=127.0.0.1:0"});
  const std::vector<std::string> probe = {kServerBinary, "--check-health",
                                          "--health-listen=" + server.AddressOf("health")};
  EXPECT_TRUE(IsServing(server.address()));
  EXPECT_EQ(RunProgram(probe).exit_code, 0);
  grpc::ClientContext context;
  v1::ListMdpsResponse response;
  EXPECT_THAT(Stub(Connect(server.AddressOf("health"))).ListMdps(&context, {}, &response),
              IsRefused(grpc::UNIMPLEMENTED));

  server.process().Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return !IsServing(server.AddressOf("health")); }));
  EXPECT_FALSE(IsServing(server.address()));
  EXPECT_EQ(RunProgram(probe).exit_code, 1);
  EXPECT_TRUE(server.Try(&Stub::ListMdps, "").ok());
  EXPECT_EQ(server.Stop().exit_code, 128 + SIGTERM) << "a second signal does not wait";
}

TEST(OperationsTest, ASecondSignalEndsProcessOneOfAContainer) {
  if (RunProgram({"unshare", "--pid", "--fork", "true"}).exit_code != 0)
    GTEST_SKIP() << "needs a PID namespace";
  Process container({"unshare", "--pid", "--kill-child", kServerBinary, "--listen=127.0.0.1:0",
                     "--store=:memory:", "--drain-delay=1000"});
  ASSERT_TRUE(Eventually([&] { return !container.out().empty(); }));
  const pid_t server = std::stoi(
      ReadFile(absl::StrFormat("/proc/%d/task/%d/children", container.pid(), container.pid())));
  EXPECT_TRUE(Eventually([&] { return kill(server, SIGTERM) != 0; }));
  EXPECT_EQ(container.Wait().exit_code, 128 + SIGTERM);
}

TEST(OperationsTest, ADrainFinishesCallsAndSendsRobotsElsewhere) {
  Served server({"--threads=1", "--drain-timeout=1000"});
  const v1::CreatePosteriorRequest endless = Endless(server);
  const v1::CreatePosteriorRequest quick = server.Teach();
  Robot moving(server);
  Robot standing(server);
  std::optional<Pending> first(std::in_place, server, endless);
  std::optional<Pending> second(std::in_place, server, endless);
  ASSERT_TRUE(server.Reaches(kInferences, 2));
  Pending queued(server, quick);
  ASSERT_TRUE(server.Reaches(kQueued, 1));

  server.process().Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return !moving.Step(); }));
  EXPECT_THAT(moving.Finish(), IsRefused(grpc::UNAVAILABLE, "shutting down"));
  first.reset();
  second.reset();
  EXPECT_TRUE(queued.Wait().ok());
  EXPECT_THAT(standing.Finish(), IsRefused(grpc::UNAVAILABLE));
  EXPECT_EQ(server.process().Wait().exit_code, 0);
}

TEST(OperationsTest, ADrainCutsOffWhatOutlastsItsTimeout) {
  Served server({"--drain-timeout=0"});
  Pending inference(server, Endless(server));
  ASSERT_TRUE(server.Reaches(kInferences, 1));
  EXPECT_EQ(server.Stop().exit_code, 0);
  EXPECT_THAT(inference.Wait(), IsRefused(grpc::UNAVAILABLE));
}

TEST(OperationsTest, EachFailedOrSlowCallIsOneLineOfJson) {
  for (const bool all_are_slow : {false, true}) {
    Served server({all_are_slow ? "--slow-call=0" : "--slow-call=1000"});
    server.Call(&Stub::ListMdps, "");
    const grpc::Status refusal = server.Try(&Stub::GetMdp, R"(name: "a\"\\\n{}%v\033[2J")");
    EXPECT_EQ(server.Metric(R"(ird_call_seconds_count{method="GetMdp"})"), 1);
    server.process().Signal(SIGTERM);
    EXPECT_TRUE(Eventually([&] { return server.log().ends_with("\"stopped\"}\n"); }));
    std::vector<std::string> calls;
    for (const absl::string_view line : absl::StrSplit(server.log(), '\n', absl::SkipEmpty())) {
      google::protobuf::Struct entry;
      ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(std::string(line), &entry).ok())
          << line;
      auto& fields = *entry.mutable_fields();
      if (!fields.contains("method")) continue;
      calls.push_back(fields["event"].string_value() + " " + fields["method"].string_value() + " " +
                      fields["message"].string_value());
    }
    std::vector<std::string> expected = {"failed call GetMdp " + refusal.error_message()};
    if (all_are_slow) expected.emplace_back("slow call ListMdps ");
    EXPECT_THAT(calls, testing::UnorderedElementsAreArray(expected));
  }
}

TEST(OperationsTest, ACopyOfAStoreInUseServesTheSameResources) {
  Served server;
  const std::string uid = server.Call(&Stub::CreatePosterior, server.Teach()).uid();
  const TemporaryFolder folder;
  EXPECT_THAT(
      RunProgram({kServerBinary, "--store=" + server.store(), "--copy-to=" + folder / "copy"}).out,
      HasSubstr("copied 3 "));
  EXPECT_EQ(Served({"--store=" + folder / "copy"})
                .Call(&Stub::GetPosterior, "name: 'posteriors/yard'")
                .uid(),
            uid);
}

TEST(OperationsTest, MistakesAtTheStartAreExplained) {
  const ServerProcess running;
  const auto start = [](const std::string& flag) {
    return RunProgram({kServerBinary, "--listen=127.0.0.1:0", "--store=:memory:", flag});
  };
  EXPECT_THAT(start("--version").out, testing::MatchesRegex("ird-server [0-9.]+\n"));
  EXPECT_EQ(start("--threads=0").exit_code, 2);
  EXPECT_THAT(start("--listen=50051").err, HasSubstr("HOST:PORT"));
  EXPECT_THAT(start("--listen=" + running.address()).err, HasSubstr("cannot listen on"));
  EXPECT_THAT(start("--metrics-listen=" + running.address()).err,
              HasSubstr("cannot serve metrics"));
  EXPECT_THAT(RunProgram({kServerBinary, "--help"},
                         {.environment = {{"IRD_STORE", "postgresql://u:hunter2@h"}}})
                  .out,
              Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace ird::test
