// A deployment on two servers and one PostgreSQL.
#include <gmock/gmock.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "tests/fleet/fleet.h"

namespace ird::test {
namespace {

using ::testing::HasSubstr;

constexpr char kHall[] = "deployments/hall";
constexpr int kRobots = 20, kLength = 60;

// In a corridor one cell wide.
struct Walker {
  Walker(const std::string& address, int number)
      : x(number), stream(Connect(address), Task(number)) {}

  static v1::PlanRouteRequest Task(int number) {
    v1::PlanRouteRequest task;
    task.set_deployment(kHall);
    task.set_robot(absl::StrCat("robot-", number));
    task.mutable_goal()->set_x(kLength - 1);
    return task;
  }

  v1::ControlResponse Step(const std::string& sensed = "", int where = 0) {
    v1::ControlRequest report;
    report.mutable_cell()->set_x(x);
    if (!sensed.empty()) {
      v1::CellChange& change = *report.add_changes();
      change.mutable_cell()->set_x(where);
      (*change.mutable_features())[sensed] = 1;
    }
    return stream.Step(report).value();
  }

  int x;
  ControlStream stream;
};

class Deployment : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_.Write("hall.yaml", absl::StrCat("grid: {map: [", std::string(kLength, 'c'),
                                            "], terrains: {c: concrete}}"));
    Ird("mdp create hall hall.yaml");
    Ird("proxy create hall prices --weights concrete=-1");
    Ird("posterior create hall hall/prices");
    Ird("deployment create hall --world hall --posterior hall");
    walkers_.reserve(kRobots);
    for (int i = 0; i < kRobots; ++i)
      walkers_.emplace_back((i % 2 == 0 ? first_ : second_).address(), i);
  }

  std::string Ird(const std::string& line, const std::string& input = "") {
    const Outcome outcome = RunIrd(absl::StrSplit(line, ' '),
                                   {input, {{"IRD_SERVER", first_.address()}}, folder_.path()});
    EXPECT_EQ(outcome.exit_code, 0) << line << ": " << outcome.err;
    return outcome.out;
  }

  // Runs the command, and returns how many robots then move.
  int MovingAfter(const std::string& line) {
    Ird(line);
    const absl::Time changed = absl::Now();
    const int64_t revision = Connect(first_.address()).GetDeployment(kHall).value().revision();
    int moving = 0;
    for (Walker& walker : walkers_) {
      v1::ControlResponse reply;
      EXPECT_TRUE(Eventually([&] { return (reply = walker.Step()).revision() == revision; }));
      moving += reply.has_move();
    }
    std::cout << "every robot had revision " << revision << " after " << absl::Now() - changed
              << "\n";
    EXPECT_TRUE(!FullSize() || absl::Now() - changed < absl::Seconds(1));
    return moving;
  }

  const std::string store_ = "--store=" + PostgresCluster::Shared().NewDatabase();
  ServerProcess first_{{store_}};
  ServerProcess second_{{store_, "--outage-grace=3"}};
  TemporaryFolder folder_;
  std::vector<Walker> walkers_;
};

TEST_F(Deployment, OneAnswerMovesTheFleetAndARollbackStopsIt) {
  const Client client = Connect(first_.address());
  for (Walker& walker : walkers_)
    EXPECT_EQ(walker.Step("spill", 30).stop().reason(), v1::Stop::REASON_UNFAMILIAR);
  ASSERT_TRUE(Eventually([&] {
    const auto list = client.ListEncounters(kHall).value();
    return list.encounters_size() == 1 && list.encounters(0).stop_count() == kRobots &&
           client.ListRobots(kHall).value().robots_size() == kRobots;
  }));
  EXPECT_THAT(Ird("encounters hall --map --picture met.svg"), HasSubstr("robot-0 and 19 more"));
  EXPECT_THAT(Ird("robots hall"),
              testing::ContainsRegex("robot-7 +cell .7, 0. .*stopped: [^\n]*spill"));

  EXPECT_THAT(Ird("ask --deployment hall --price spill=2*concrete", "n\n"),
              HasSubstr("changes 20 of 20 recent trips"));
  EXPECT_EQ(client.GetDeployment(kHall).value().revision(), 1);
  EXPECT_EQ(MovingAfter("ask --deployment hall --price spill=2*concrete --yes"), kRobots);
  EXPECT_TRUE(client.ListEncounters(kHall).value().encounters().empty());

  for (int i = 0; i < 8; ++i) walkers_[i].x = 31 + i;
  EXPECT_EQ(MovingAfter("deployment rollback hall"), 8);

  for (Walker& walker : walkers_) walker.Step("acid", 50);
  EXPECT_EQ(MovingAfter("ask --deployment hall --forbid acid --yes"), 0);
  EXPECT_EQ(MovingAfter("ask --deployment hall --price spill=concrete,acid=concrete --yes"), 0);
  EXPECT_THAT(Ird("encounters hall"),
              testing::AllOf(HasSubstr("forbidden"), testing::Not(HasSubstr("spill"))));
  for (const Walker& walker : walkers_) EXPECT_EQ(walker.stream.resumptions(), 0);
}

TEST_F(Deployment, RobotsGoOnThroughAnOutageForTheStatedTimeAndNothingMetIsLost) {
  Walker &patient = walkers_[0], &strict = walkers_[1];
  ASSERT_TRUE(patient.Step().has_move() && strict.Step().has_move());
  PostgresCluster::Shared().Crash();
  EXPECT_TRUE(
      Eventually([&] { return strict.Step().stop().reason() == v1::Stop::REASON_DEPLOYMENT; }));
  EXPECT_TRUE(Eventually([&] { return patient.Step().unconfirmed_seconds() > 0; }));
  EXPECT_TRUE(patient.Step().has_move());
  EXPECT_TRUE(walkers_[2].Step("spill", 30).has_unconfirmed_seconds());
  PostgresCluster::Shared().Start();
  EXPECT_TRUE(Eventually([&] { return strict.Step().has_move(); }));
  EXPECT_TRUE(Eventually([&] {
    return Connect(second_.address()).ListEncounters(kHall).value().encounters_size() == 1;
  }));
}

TEST_F(Deployment, TheDatabaseSeesNoQueryPerStep) {
  const std::string uri = store_.substr(store_.find('=') + 1);
  const auto ask = [&](const std::string& what, const std::string& table) {
    return std::stoi(PostgresCluster::Shared().Administer(
        uri,
        absl::StrCat("SELECT ", what, " FROM ", table, " WHERE datname = current_database()")));
  };
  constexpr int kSteps = 10'000;
  for (int step = 0; step < kSteps; ++step) ASSERT_TRUE(walkers_[step % kRobots].Step().has_move());
  first_.Stop(SIGKILL);  // A connection reports its counts at the latest as it ends.
  second_.Stop(SIGKILL);
  ASSERT_TRUE(Eventually([&] { return ask("count(*)", "pg_stat_activity") == 1; }));
  const int transactions = ask("xact_commit", "pg_stat_database");
  std::cout << transactions << " transactions in all, beside " << kSteps << " steps\n";
  EXPECT_THAT(transactions, testing::AllOf(testing::Gt(kRobots), testing::Lt(kSteps / 4)));
}

TEST(FleetDemo, PlaysItsStory) {
  const TemporaryFolder folder;
  const Outcome outcome = RunIrd({"demo", "fleet", "--picture", folder / "fleet.svg"});
  EXPECT_THAT(outcome.out,
              testing::AllOf(HasSubstr("20 stopped by the fence, 0 moving"),
                             HasSubstr("0 stopped by the fence, 20 moving"),
                             HasSubstr("8 stopped by the fence, 0 moving, 12 arrived")))
      << outcome.err;
}

}  // namespace
}  // namespace ird::test
