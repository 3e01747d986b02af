#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "absl/time/clock.h"
#include "base/library_logs.h"
#include "ird/v1/resources.pb.h"
#include "server/admission/heap.h"
#include "server/admission/machine.h"
#include "server/admission/wire.h"
#include "server/call.h"
#include "tests/support/process.h"

namespace ird::server {
namespace {

using test::Eventually;

constexpr int64_t kMiB = 1 << 20;

TEST(GateTest, CallersGoInTheOrderInWhichTheyCame) {
  Gate gate("calls", 1, 4);
  Gate::Turn first = *gate.Enter({});
  std::vector<int> order;
  std::vector<std::jthread> callers;
  for (int i = 0; i < 4; ++i) {
    callers.emplace_back([&, i] {
      const Gate::Turn turn = *gate.Enter({});
      order.push_back(i);
    });
    EXPECT_TRUE(Eventually([&] { return gate.waiting() == i + 1; }));
  }
  EXPECT_TRUE(absl::IsResourceExhausted(gate.Enter({}).status()));
  first.reset();
  callers.clear();
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(gate.inside(), 0);
}

using Block = std::vector<char>;

class CacheTest : public testing::Test {
 protected:
  Shared<Block> Get(absl::string_view key) {
    return Call(backend_).Cached<Block>(key, [&](Call&) -> Shared<Block> {
      ++made_;
      if (key == "bad") return absl::InternalError("");
      std::this_thread::yield();
      return std::make_shared<const Block>(kMiB);
    });
  }

  // Whether each key in turn had to be made, as a letter or a hyphen.
  std::string Misses(absl::string_view keys) {
    std::string misses;
    for (const char key : keys) {
      const int before = made_;
      EXPECT_TRUE(Get(std::string(1, key)).ok());
      misses += made_ > before ? key : '-';
    }
    return misses;
  }

  absl::Status MakeRoom(int64_t bytes) {
    absl::Status status = Call(backend_).context().MakeRoom(bytes);
    PromiseHeap(0);
    return status;
  }

  std::unique_ptr<Store> store_ = *OpenStore(":memory:");
  Backend backend_{*store_, {.cache_bytes = 5 * kMiB / 2}};
  const int64_t free_ = backend_.capacity.memory_bytes - backend_.UsedBytes();
  std::atomic<int> made_ = 0;
};

TEST_F(CacheTest, TheLeastRecentlyUsedGoesFirst) { EXPECT_EQ(Misses("abacab"), "ab-c-b"); }

TEST_F(CacheTest, WhatIsHeldStaysSharedAndCounted) {
  const auto held = *Get("a");
  EXPECT_EQ(Misses("bcda"), "bcd-");
  EXPECT_EQ(PayloadOf(MakeRoom(free_ - kMiB / 2), kReasonKey), "TOO_LARGE");
}

TEST_F(CacheTest, IdleEntriesMakeRoomForWork) {
  EXPECT_EQ(Misses("ab"), "ab");
  EXPECT_FALSE(MakeRoom(2 * free_).ok());
  EXPECT_EQ(Misses("ab"), "--") << "what can never fit evicts nothing";
  EXPECT_TRUE(MakeRoom(free_ - kMiB / 2).ok());
  EXPECT_EQ(backend_.cache.bytes(), 0);
}

TEST_F(CacheTest, ACallWaitsForMemoryThatAnotherHolds) {
  Block held(2 * kMiB);
  backend_.requests = 2;
  int polls = 0;
  const Call waiting(backend_, [&] {
    if (++polls == 3) held = Block();  // Polled only by a call that waits.
    return absl::OkStatus();
  });
  EXPECT_TRUE(waiting.context().MakeRoom(free_ - kMiB).ok());
  EXPECT_EQ(polls, 3);
  PromiseHeap(0);
}

TEST_F(CacheTest, NeitherFailuresNorEmptyKeysAreKept) {
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(!Get("bad").ok() && Get("").ok());
  EXPECT_EQ(made_, 4);
  EXPECT_EQ(backend_.cache.bytes(), 0);
}

TEST_F(CacheTest, RacingCallersMakeOneCopy) {
  std::vector<std::jthread> callers(8);
  for (std::jthread& caller : callers) caller = std::jthread([&] { EXPECT_TRUE(Get("a").ok()); });
  callers.clear();
  EXPECT_EQ(made_, 1);
}

TEST_F(CacheTest, WorkThatOneCallerLeavesServesTheNext) {
  std::atomic<bool> gone = false;
  Call impatient(backend_,
                 [&] { return gone ? absl::DeadlineExceededError("") : absl::OkStatus(); });
  const auto make = [&](Call& call) -> Shared<Block> {
    gone = true;
    for (int i = 0; i < 10; ++i) {
      absl::SleepFor(absl::Milliseconds(10));
      IRD_RETURN_IF_ERROR(call.context().Check());
    }
    return std::make_shared<const Block>();
  };
  impatient.Cached<Block>("a", make).IgnoreError();
  EXPECT_EQ(Misses("a"), "-");
}

TEST_F(CacheTest, ThoseWhoWaitForSharedWorkHoldNoPlace) {
  Call call(backend_);
  ASSERT_TRUE(call.Enter(backend_.openings).ok());
  const auto make = [&](Call&) -> Shared<Block> {
    EXPECT_EQ(backend_.openings.inside() + backend_.replans.inside(), 0);
    return std::make_shared<const Block>();
  };
  EXPECT_TRUE(call.Cached<Block>("a", make).ok());
  EXPECT_EQ(backend_.openings.inside(), 1);
}

TEST(PoolTest, AFailedAllocationInAJobReachesItsCaller) {
  ThreadPool pool(3);
  EXPECT_THROW(pool.ParallelFor(64,
                                [](int i) {
                                  if (i % 2 == 1) throw std::bad_alloc();
                                }),
               std::bad_alloc);
  std::atomic<int> done = 0;
  pool.ParallelFor(64, [&](int) { ++done; });
  EXPECT_EQ(done, 64);
}

TEST(WireTest, TheEstimateCoversWhatParsingTakes) {
  std::vector<v1::Mdp> worlds(4);
  for (int i = 0; i < 20'000; ++i) {
    worlds[0].mutable_grid()->add_terrains();
    worlds[1].mutable_grid()->add_rows("");
    worlds[2].mutable_tabular()->add_states(1);
    worlds[3].mutable_tabular()->add_probabilities(1);
  }
  for (const v1::Mdp& world : worlds) {
    const std::string wire = world.SerializeAsString();
    v1::Mdp parsed;
    ASSERT_TRUE(parsed.ParseFromString(wire));
    EXPECT_GE(*ParsedBytes(wire, *v1::Mdp::descriptor()),
              static_cast<int64_t>(parsed.SpaceUsedLong()));
  }
}

TEST(WireTest, NoDamagedRequestPassesWithAFieldThatWouldBeDropped) {
  v1::CreateMdpRequest request;
  v1::Grid& grid = *request.mutable_mdp()->mutable_grid();
  grid.add_rows("..");
  grid.set_slip(0.1);
  grid.mutable_start()->set_x(1);
  grid.add_layers()->add_values(1);
  grid.add_terrains()->set_keep_out(true);
  const std::string good = request.SerializeAsString();
  std::mt19937 random(1);
  int passed = 0;
  SilenceLibraries();
  for (int i = 0; i < 5000; ++i) {
    std::string wire = good;
    wire[random() % wire.size()] = static_cast<char>(random());
    if (!ParsedBytes(wire, *request.GetDescriptor()).ok() || !request.ParseFromString(wire))
      continue;
    ++passed;
    const size_t size = request.ByteSizeLong();
    request.DiscardUnknownFields();
    ASSERT_EQ(request.ByteSizeLong(), size);
  }
  EXPECT_GT(passed, 1000);
}

Machine Limited(const std::map<std::string, std::string>& files) {
  const test::TemporaryFolder root;
  for (const auto& [name, contents] : files) root.Write(name, contents);
  return WithinCgroups({.processors = 64, .memory_bytes = 1000 * kMiB}, root.path());
}

TEST(MachineTest, TheTightestGroupOfEitherVersionHolds) {
  using testing::FieldsAre;
  EXPECT_THAT(Limited({}), FieldsAre(64, 1000 * kMiB));
  EXPECT_THAT(Limited({{"proc/self/cgroup", "0::/\n"},
                       {"sys/fs/cgroup/cpu.max", "50000 100000\n"},
                       {"sys/fs/cgroup/memory.max", "max\n"}}),
              FieldsAre(1, 1000 * kMiB));
  EXPECT_THAT(Limited({{"proc/self/cgroup", "0::/pods/ours\n"},
                       {"sys/fs/cgroup/pods/cpu.max", "250000 100000\n"},
                       {"sys/fs/cgroup/pods/ours/cpu.max", "max 100000\n"},
                       {"sys/fs/cgroup/pods/ours/memory.max", "1048576\n"}}),
              FieldsAre(2, kMiB));
  EXPECT_THAT(Limited({{"proc/self/cgroup", "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"}}),
              FieldsAre(3, 1000 * kMiB));
}

}  // namespace
}  // namespace ird::server
