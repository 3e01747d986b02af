// What the server has acknowledged survives a SIGKILL and a full disk.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "tests/fleet/fleet.h"

namespace ird::test {
namespace {

// An MDP, a proxy on it and a posterior from that, which are created in that order. Every other
// chain is then deleted. The MDP and the posterior each fill many pages of the database.
class Chain {
 public:
  explicit Chain(int number) : number_(number), id_(absl::StrCat("c", number)) {}

  // Makes its remaining writes, up to the first that fails.
  absl::Status Write(const Client& client) {
    for (; acknowledged_ < writes(); ++acknowledged_) {
      if (absl::Status status = Attempt(client); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  // The write that failed may have happened or not, but not in part. Returns how many are stored.
  int Verify(const Client& client) const {
    const auto mdp = client.GetMdp("mdps/" + id_);
    const auto proxy = client.GetProxyReward(ProxyName());
    const auto posterior = client.GetPosterior("posteriors/" + id_);
    const int stored = mdp.ok() + proxy.ok() + posterior.ok();
    EXPECT_TRUE(stored == StoredAfter(acknowledged_) ||
                stored == StoredAfter(std::min(acknowledged_ + 1, writes())))
        << id_ << " has " << stored << " resources after " << acknowledged_ << " writes";
    const absl::Status statuses[] = {mdp.status(), proxy.status(), posterior.status()};
    for (int i = 0; i < 3; ++i) {
      EXPECT_TRUE(i < stored ? statuses[i].ok() : absl::IsNotFound(statuses[i])) << statuses[i];
    }
    EXPECT_TRUE(!mdp.ok() || mdp->grid().SerializeAsString() == Mdp().grid().SerializeAsString());
    EXPECT_TRUE(!proxy.ok() || proxy->weights().values().at("dirt") == Dirt());
    EXPECT_TRUE(!posterior.ok() || std::ranges::equal(posterior->samples().weights(),
                                                      Posterior().samples().weights()));
    return stored;
  }

  int acknowledged() const { return acknowledged_; }

 private:
  int writes() const { return number_ % 2 == 0 ? 3 : 6; }
  static int StoredAfter(int writes) { return writes <= 3 ? writes : 6 - writes; }

  std::string ProxyName() const { return absl::StrCat("mdps/", id_, "/proxyRewards/p"); }
  double Dirt() const { return -1 - number_ * 1e-6; }

  v1::Mdp Mdp() const {
    v1::Mdp mdp = Yard(50, number_, 3);
    v1::Feature& layer = *mdp.mutable_grid()->add_layers();
    layer.set_name("slope");
    for (int cell = 0; cell < 50 * 50; ++cell) layer.add_values((cell + number_) % 4 / 4.0);
    return mdp;
  }

  v1::Posterior Posterior() const {
    v1::Posterior posterior = PosteriorOf(ProxyName());
    v1::RewardSamples& samples = *posterior.mutable_samples();
    for (const char* name : {"dirt", "grass", "target", "slope"}) samples.add_feature_names(name);
    for (int i = 0; i < 4 * 2000; ++i) samples.add_weights(Dirt() - i % 97 * 0.01);
    return posterior;
  }

  absl::Status Attempt(const Client& client) const {
    switch (acknowledged_) {
      case 0:
        return client.CreateMdp(id_, Mdp()).status();
      case 1: {
        v1::ProxyReward proxy = Proxy(Dirt());
        proxy.set_unnamed_are_zero(true);
        return client.CreateProxyReward("mdps/" + id_, "p", proxy).status();
      }
      case 2:
        return client.CreatePosterior(id_, Posterior()).status();
      case 3:
        return client.DeletePosterior("posteriors/" + id_);
      case 4:
        return client.DeleteProxyReward(ProxyName());
      default:
        return client.DeleteMdp("mdps/" + id_);
    }
  }

  int number_;
  std::string id_;
  int acknowledged_ = 0;
};

class Durability : public ::testing::TestWithParam<std::string> {
 protected:
  bool postgres() const { return GetParam() == "postgres"; }

  // Writes chains until a write fails. Any number of threads may.
  absl::Status WriteUntilFailure(const Client& client) {
    while (true) {
      std::unique_lock lock(mutex_);
      Chain& chain = chains_.emplace_back(chains_.size());
      lock.unlock();
      if (absl::Status status = chain.Write(client); !status.ok()) return status;
      ++finished_;
    }
  }

  void VerifyAll(const std::string& address) {
    const Client client = Connect(address);
    size_t stored = 0;
    for (const Chain& chain : chains_) stored += chain.Verify(client);
    EXPECT_EQ(stored, client.ListMdps().value().size() + client.ListProxyRewards().value().size() +
                          client.ListPosteriors().value().size());
  }

  int Acknowledged() const {
    int count = 0;
    for (const Chain& chain : chains_) count += chain.acknowledged();
    return count;
  }

  std::mutex mutex_;
  std::deque<Chain> chains_;
  std::atomic<int> finished_ = 0;
};
INSTANTIATE_TEST_SUITE_P(On, Durability, ::testing::Values("sqlite", "postgres"),
                         [](const auto& info) { return info.param; });

TEST_P(Durability, KillsDuringWritesLoseNothingAcknowledged) {
  std::vector<std::string> flags;
  if (postgres()) flags.push_back("--store=" + PostgresCluster::Shared().NewDatabase());
  ServerProcess server(flags);
  std::mt19937 random(7);
  const int kills = Size(4, 200);
  for (int kill = 0; kill < kills; ++kill) {
    const Client client = Connect(server.address(), absl::ZeroDuration());
    const int before = finished_;
    std::vector<std::jthread> writers(3);
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] {
        const absl::Status status = WriteUntilFailure(client);
        EXPECT_TRUE(absl::IsUnavailable(status)) << status;
      });
    }
    EXPECT_TRUE(Eventually([&] { return finished_ > before || HasFailure(); }));
    absl::SleepFor(absl::Microseconds(random() % 30'000));
    const bool database_too = postgres() && kill % 10 == 0;
    if (database_too) PostgresCluster::Shared().Crash();
    server.Stop(SIGKILL);
    writers.clear();
    if (database_too) PostgresCluster::Shared().Start();
    server.Restart();
    ASSERT_FALSE(HasFailure());
  }
  VerifyAll(server.address());
  std::cout << GetParam() << ": " << kills << " kills, " << Acknowledged()
            << " acknowledged writes checked\n";
}

// Each revision has one zone, named after it, in place of the last.
TEST_P(Durability, KillsDuringRevisionsLeaveAWholeHistory) {
  std::vector<std::string> flags;
  if (postgres()) flags.push_back("--store=" + PostgresCluster::Shared().NewDatabase());
  ServerProcess server(flags);
  CreateSite(Connect(server.address()));
  v1::Deployment known = Connect(server.address()).GetDeployment(kDeployment).value();
  const auto revise = [&](const Client& client) {
    v1::Deployment next = known;
    next.clear_zones();
    v1::Zone& zone = *next.add_zones();
    zone.set_keep_out(true);
    for (int corner = 0; corner < 900; ++corner) {
      zone.add_polygon()->set_x(5 + std::cos(corner / 150.0));
      zone.mutable_polygon(corner)->set_y(5 + std::sin(corner / 150.0));
    }
    const absl::StatusOr<v1::Deployment> made = client.UpdateDeployment(next);
    if (made.ok()) known = *made;
    return made.status();
  };
  std::mt19937 random(7);
  const int kills = Size(4, 200);
  for (int kill = 0; kill < kills; ++kill) {
    const Client client = Connect(server.address(), absl::ZeroDuration());
    ASSERT_EQ(revise(client), absl::OkStatus());
    std::jthread writer([&] {
      while (revise(client).ok()) continue;
    });
    absl::SleepFor(absl::Microseconds(random() % 30'000));
    server.Stop(SIGKILL);
    writer.join();
    server.Restart();
    // One that was not acknowledged may have been made, or even be committed only now.
    const int64_t acknowledged = known.revision();
    const Client after = Connect(server.address());
    ASSERT_EQ(after.CreateMdp(absl::StrCat("barrier", kill), Site(2, 1)).status(),
              absl::OkStatus());
    known = after.GetDeployment(kDeployment).value();
    ASSERT_TRUE(known.revision() == acknowledged || known.revision() == acknowledged + 1);
  }
  const Client client = Connect(server.address());
  const std::vector<v1::Deployment> history = client.ListRevisions(kDeployment).value();
  EXPECT_EQ(history.size(), std::min<int64_t>(known.revision(), 1001));
  for (int i = 0; i < std::ssize(history) && history[i].revision() > 1; ++i) {
    ASSERT_EQ(history[i].revision(), known.revision() - i);
    ASSERT_EQ(history[i].zones(0).id(), absl::StrCat("zone-", history[i].revision()));
  }
  EXPECT_EQ(ErrorOf(client.DeletePosterior("posteriors/site")).reason(), "IN_USE");
  std::cout << GetParam() << ": " << kills << " kills, " << known.revision() << " revisions\n";
}

void Fill(const std::string& path) {
  std::ofstream file(path, std::ios::app);
  while (file << std::string(4096, 'x') << std::flush) continue;
}

// It takes a small file system, which only root can make. The store's own tests use a size limit.
TEST_P(Durability, AFullDiskGivesAnErrorAndTheStoreStillOpens) {
  const char* disk = std::getenv("IRD_SMALL_DISK");
  if (disk == nullptr) GTEST_SKIP() << "./dev prove runs this";
  const std::string folder = absl::StrCat(disk, "/", GetParam());
  std::filesystem::create_directory(folder);
  std::string store = folder + "/ird.db";
  if (postgres()) store = PostgresCluster::Shared().NewDatabaseIn(folder);
  const std::string ballast = absl::StrCat(disk, "/ballast");
  std::ofstream(ballast) << std::string(8 << 20, 'x');

  ServerProcess server({"--store=" + store});
  const absl::Status refusal = WriteUntilFailure(Connect(server.address(), absl::ZeroDuration()));
  EXPECT_TRUE(absl::IsResourceExhausted(refusal)) << refusal;
  VerifyAll(server.address());
  for (const int signal : {SIGKILL, SIGTERM}) {
    server.Stop(signal);
    Fill(ballast);
    server.Restart();
    VerifyAll(server.address());
  }
  std::filesystem::remove(ballast);
  EXPECT_EQ(chains_.back().Write(Connect(server.address())), absl::OkStatus());
  std::cout << GetParam() << ": after " << Acknowledged() << " writes, " << refusal << '\n';
  server.Stop();
  // PostgreSQL would miss its folder when it next recovers.
  if (!postgres()) std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace ird::test
