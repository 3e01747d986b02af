// What the proofs share: their size, their worlds and a simulated robot.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "absl/time/time.h"
#include "ird/client.h"
#include "ird/control_stream.h"
#include "tests/store/postgres_cluster.h"
#include "tests/support/server_process.h"

namespace ird::test {

// True under ./dev prove. Only then are times and memory judged.
bool FullSize();
inline int Size(int quick, int full) { return FullSize() ? full : quick; }

Client Connect(const std::string& address, absl::Duration retry_for = absl::Minutes(1));

// A square site of dirt with scattered grass.
v1::Mdp Site(int side, unsigned seed);
// The same with a start and a goal in opposite corners.
v1::Mdp Yard(int side, unsigned seed, int horizon);
v1::Weights Prices(double dirt = -1);
v1::ProxyReward Proxy(double dirt = -1);
v1::Posterior PosteriorOf(const std::string& proxy, int seed = 0);

inline constexpr int kSiteSide = 100;
inline constexpr char kDeployment[] = "deployments/site";
// Makes the site and the posterior that robots use, and a deployment of them.
void CreateSite(const Client& client);

// Crosses the site from west to east along its own row, and senses obstacles on the way.
class Robot {
 public:
  Robot(const std::string& address, int number, bool deployed = false);

  // Reports its position and makes the move that it is told to. Fails if that is no move to a
  // neighbouring cell, or is onto the obstacle.
  absl::Status Step();
  // Finds an obstacle four cells ahead on its route, in place of the last one.
  void SenseObstacle();
  void ReturnToStart();

  bool arrived() const { return arrived_; }
  int64_t resumptions() const { return stream_.resumptions(); }

 private:
  const v1::PlanRouteRequest task_;
  ControlStream stream_;
  v1::ControlRequest report_;
  v1::Move last_move_;
  std::optional<v1::Cell> obstacle_;
  bool arrived_ = false;
};

}  // namespace ird::test
