// One server with too much to do. The quick forms judge the answers; the full ones, time and
// memory.
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <latch>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "ird/v1/service.grpc.pb.h"
#include "tests/fleet/fleet.h"

namespace ird::test {
namespace {

constexpr int kHertz = 20;

double SecondsSince(absl::Time start) { return absl::ToDoubleSeconds(absl::Now() - start); }

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<size_t>(share * (values.size() - 1)));
}

double CpuSeconds(pid_t process) {
  clockid_t clock{};
  timespec used{};
  clock_getcpuclockid(process, &clock);
  clock_gettime(clock, &used);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(used));
}

double PeakMebibytes(pid_t process) {
  const std::string status = ReadFile(absl::StrFormat("/proc/%d/status", process));
  return std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024;
}

// Each robot has its own connection, steps at 20 Hz and meets an obstacle once a second. Returns
// that `quantile` of a step's round trip, in milliseconds.
double Drive(ServerProcess& server, std::vector<std::unique_ptr<Robot>>& robots, int steps,
             const char* label, double quantile = 0.99) {
  std::vector<double> times(robots.size() * steps);
  const double cpu = CpuSeconds(server.process().pid());
  const absl::Time start = absl::Now() + absl::Milliseconds(100);
  const auto drive = [&](int number) {
    Robot& robot = *robots[number];
    for (int step = 0; step < steps; ++step) {
      absl::SleepFor(start + absl::Seconds(step + 1.0 * number / robots.size()) / kHertz -
                     absl::Now());
      if (robot.arrived()) robot.ReturnToStart();
      if ((step + number) % kHertz == 0) robot.SenseObstacle();
      const absl::Time sent = absl::Now();
      ASSERT_EQ(robot.Step(), absl::OkStatus());
      times[number * steps + step] = 1000 * SecondsSince(sent);
    }
  };
  std::vector<std::jthread> threads(robots.size());
  for (int i = 0; i < std::ssize(robots); ++i) threads[i] = std::jthread(drive, i);
  threads.clear();
  const double seconds = SecondsSince(start);
  std::cout << absl::StrFormat(
      "%s: %.0f steps/s, median %.2f ms, p99 %.2f ms, longest %.1f ms; the server used %.2f "
      "cores\n",
      label, times.size() / seconds, Quantile(times, 0.5), Quantile(times, 0.99),
      Quantile(times, 1), (CpuSeconds(server.process().pid()) - cpu) / seconds);
  return Quantile(times, quantile);
}

TEST(Load, StepsAreAnsweredBesideInference) {
  ServerProcess server;
  const Client client = Connect(server.address(), absl::ZeroDuration());
  CreateSite(client);
  client.CreateMdp("training", Yard(Size(12, 24), 2, 0)).value();
  const std::string proxy = client.CreateProxyReward("mdps/training", "p", Proxy()).value().name();
  std::vector<std::unique_ptr<Robot>> robots(Size(10, 200));
  for (int i = 0; i < std::ssize(robots); ++i) {
    robots[i] = std::make_unique<Robot>(server.address(), i);
    ASSERT_EQ(robots[i]->Step(), absl::OkStatus());
  }
  const int steps = Size(8, 20 * kHertz);
  const double alone = Drive(server, robots, steps, "without inference");

  std::atomic<int> started = 0, finished = 0;
  std::atomic<bool> over = false;
  std::vector<std::jthread> designers(4);
  for (std::jthread& designer : designers) {
    designer = std::jthread([&] {
      while (!over) {
        const int seed = ++started;
        const auto made = client.CreatePosterior(absl::StrCat("p", seed), PosteriorOf(proxy, seed));
        ASSERT_TRUE(made.ok() || over) << made.status();
        finished += made.ok();
      }
    });
  }
  const double beside = Drive(server, robots, steps, "with inference");
  over = true;
  server.Stop(SIGKILL);
  std::cout << absl::StrFormat("p99 ratio %.2f; %d posteriors were inferred meanwhile\n",
                               beside / alone, finished.load());
  if (FullSize()) {
    EXPECT_LE(beside, 5 * alone);
    EXPECT_GT(finished, 0);
  }
}

TEST(Load, StepsAreAnsweredWhileStreamsOpenOnColdMaps) {
  ServerProcess server;
  const Client client = Connect(server.address());
  CreateSite(client);
  const int count = Size(6, 50), side = Size(200, 1000);
  for (int i = 0; i < count; ++i) client.CreateMdp(absl::StrCat("cold", i), Site(side, i)).value();
  std::vector<std::unique_ptr<Robot>> bystanders(Size(4, 50));
  for (int i = 0; i < std::ssize(bystanders); ++i) {
    bystanders[i] = std::make_unique<Robot>(server.address(), i);
    ASSERT_EQ(bystanders[i]->Step(), absl::OkStatus());
  }
  const double quiet = Drive(server, bystanders, Size(8, 10 * kHertz), "quiet");

  std::vector<std::jthread> newcomers(count);
  std::atomic<int> opened = 0;
  for (int i = 0; i < count; ++i) {
    newcomers[i] = std::jthread([&, i] {
      v1::PlanRouteRequest task;
      task.set_mdp(absl::StrCat("mdps/cold", i));
      task.mutable_reward()->set_posterior("posteriors/site");
      task.mutable_start()->set_x(side - 1);
      task.mutable_goal()->set_y(side - 1);
      opened += ControlStream(client, task).Step().value().has_move();
    });
  }
  const double beside = Drive(server, bystanders, Size(8, 4 * kHertz), "while they open");
  std::cout << absl::StrFormat("p99 ratio %.2f; %d streams had opened by then\n", beside / quiet,
                               opened.load());
  newcomers.clear();
  EXPECT_EQ(opened, count);
  if (FullSize()) {
    EXPECT_LE(beside, 5 * quiet);
  }
}

TEST(Load, StepsAreAnsweredOnADeploymentAsWithoutOne) {
  ServerProcess server({"--store=" + PostgresCluster::Shared().NewDatabase()});
  CreateSite(Connect(server.address()));
  double medians[2] = {};
  for (int round = 0; round < Size(2, 6); ++round) {
    const bool deployed = round % 2 == 1;
    std::vector<std::unique_ptr<Robot>> robots(Size(10, 200));
    for (int i = 0; i < std::ssize(robots); ++i) {
      robots[i] = std::make_unique<Robot>(server.address(), i, deployed);
      ASSERT_EQ(robots[i]->Step(), absl::OkStatus());
    }
    medians[round % 2] +=
        Drive(server, robots, Size(8, 5 * kHertz), deployed ? "on a deployment" : "without", 0.5);
  }
  std::cout << absl::StrFormat("median ratio %.2f\n", medians[1] / medians[0]);
  EXPECT_TRUE(!FullSize() || medians[1] <= 1.2 * medians[0]);
}

// Calls Plan without waiting for answers, and with no retries.
class Flood {
 public:
  explicit Flood(const std::string& address)
      : stub_(grpc::CreateChannel(address, grpc::InsecureChannelCredentials())) {
    *request_.mutable_inline_mdp() = Yard(100, 3, 1000);
    request_.mutable_inline_mdp()->mutable_grid()->set_slip(0.1);
    *request_.mutable_reward()->mutable_weights() = Prices();
  }

  // Sends `count` calls evenly over `duration`, and waits for them. Returns the seconds taken.
  double Send(int count, absl::Duration duration) {
    struct Call {
      grpc::ClientContext context;
      v1::PlanResponse response;
    };
    const absl::Time start = absl::Now();
    std::latch answered(count);
    for (int i = 0; i < count; ++i) {
      absl::SleepFor(start + duration * i / count - absl::Now());
      const auto call = std::make_shared<Call>();
      stub_.async()->Plan(&call->context, &request_, &call->response,
                          [&, call, sent = absl::Now()](const grpc::Status& status) {
                            Count(status, SecondsSince(sent));
                            answered.count_down();
                          });
    }
    answered.wait();
    return SecondsSince(start);
  }

  int served = 0;
  std::vector<double> refusals;  // How long each took, in milliseconds.

 private:
  void Count(const grpc::Status& status, double seconds) {
    const std::lock_guard lock(mutex_);
    served += status.ok();
    if (status.ok()) return;
    EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED) << status.error_message();
    refusals.push_back(1000 * seconds);
  }

  v1::IrdService::Stub stub_;
  v1::PlanRequest request_;
  std::mutex mutex_;
};

TEST(Load, OverloadIsRefusedAndServiceGoesOn) {
  const int queue = Size(4, 64);  // 64 is the default.
  ServerProcess server({absl::StrCat("--queue=", queue), "--threads=2"});
  Flood flood(server.address());
  flood.Send(1, absl::ZeroDuration());
  double seconds = 0;
  for (int round = 0; round < Size(1, 5); ++round)
    seconds += flood.Send(queue, absl::ZeroDuration());
  ASSERT_TRUE(flood.refusals.empty());
  const double capacity = (flood.served - 1) / seconds;

  // At least so many calls that the queue must overflow.
  const int count = std::max<int>(100, Size(0, 10) * 10 * capacity);
  std::vector<double> peaks;
  flood.served = 0;
  seconds = 0;
  for (int period = 0; period < Size(1, 6); ++period) {
    seconds += flood.Send(
        count, FullSize() ? absl::Seconds(count / (10 * capacity)) : absl::ZeroDuration());
    peaks.push_back(PeakMebibytes(server.process().pid()));
  }
  ASSERT_FALSE(flood.refusals.empty());
  std::cout << absl::StrFormat(
      "capacity %.0f plans/s; offered %.0f/s for %.0f s; served %.0f/s; refused %d, in a median of "
      "%.1f ms; peak memory by period: %s MiB\n",
      capacity, count * peaks.size() / seconds, seconds, flood.served / seconds,
      flood.refusals.size(), Quantile(flood.refusals, 0.5), absl::StrJoin(peaks, ", "));
  if (FullSize()) {
    EXPECT_LE(peaks.back(), 1.15 * peaks.front());
    EXPECT_GE(flood.served / seconds, capacity / 2);
  }
  const int before = flood.served;
  flood.Send(1, absl::ZeroDuration());
  EXPECT_EQ(flood.served, before + 1);
}

}  // namespace
}  // namespace ird::test
