#include "tests/fleet/fleet.h"

#include <cstdlib>
#include <random>

#include "base/status.h"

namespace ird::test {
namespace {

constexpr int kLookAhead = 4;

void AddTerrain(v1::Grid& grid, const char* symbol, const char* feature) {
  v1::Terrain& terrain = *grid.add_terrains();
  terrain.set_symbol(symbol);
  (*terrain.mutable_features())[feature] = 1;
}

int Distance(const v1::Cell& a, const v1::Cell& b) {
  return std::max(std::abs(a.x() - b.x()), std::abs(a.y() - b.y()));
}

v1::PlanRouteRequest Crossing(int row, bool deployed) {
  v1::PlanRouteRequest task;
  task.set_mdp("mdps/site");
  deployed ? task.set_deployment(kDeployment)
           : task.mutable_reward()->set_posterior("posteriors/site");
  task.mutable_start()->set_y(row);
  task.mutable_goal()->set_x(kSiteSide - 1);
  task.mutable_goal()->set_y(row);
  return task;
}

}  // namespace

bool FullSize() { return std::getenv("IRD_FULL_PROOFS") != nullptr; }

Client Connect(const std::string& address, absl::Duration retry_for) {
  return Client::Connect({.address = address, .retry_for = retry_for}).value();
}

v1::Mdp Site(int side, unsigned seed) {
  std::mt19937 random(seed);
  v1::Mdp mdp;
  v1::Grid& grid = *mdp.mutable_grid();
  for (int y = 0; y < side; ++y) {
    std::string& row = *grid.add_rows();
    for (int x = 0; x < side; ++x) row += random() % 4 == 0 ? 'g' : '.';
  }
  AddTerrain(grid, ".", "dirt");
  AddTerrain(grid, "g", "grass");
  grid.set_diagonal(true);
  return mdp;
}

v1::Mdp Yard(int side, unsigned seed, int horizon) {
  v1::Mdp mdp = Site(side, seed);
  mdp.set_horizon(horizon);
  v1::Grid& grid = *mdp.mutable_grid();
  grid.set_diagonal(false);
  grid.mutable_start()->set_x(0);
  grid.mutable_rows(side - 1)->back() = 'G';
  AddTerrain(grid, "G", "target");
  grid.mutable_terrains()->rbegin()->set_goal(true);
  return mdp;
}

v1::Weights Prices(double dirt) {
  v1::Weights weights;
  (*weights.mutable_values())["dirt"] = dirt;
  (*weights.mutable_values())["grass"] = -3;
  return weights;
}

v1::ProxyReward Proxy(double dirt) {
  v1::ProxyReward proxy;
  *proxy.mutable_weights() = Prices(dirt);
  return proxy;
}

v1::Posterior PosteriorOf(const std::string& proxy, int seed) {
  v1::Posterior posterior;
  posterior.add_proxy_rewards(proxy);
  posterior.mutable_options()->set_seed(seed);
  return posterior;
}

void CreateSite(const Client& client) {
  client.CreateMdp("site", Site(kSiteSide, 1)).value();
  client.CreateMdp("yard", Yard(5, 1, 20)).value();
  const v1::ProxyReward proxy = client.CreateProxyReward("mdps/yard", "prices", Proxy()).value();
  client.CreatePosterior("site", PosteriorOf(proxy.name())).value();
  v1::Deployment deployment;
  deployment.set_mdp("mdps/site");
  deployment.set_posterior("posteriors/site");
  client.CreateDeployment("site", deployment).value();
}

Robot::Robot(const std::string& address, int number, bool deployed)
    : task_(Crossing(number % kSiteSide, deployed)), stream_(Connect(address), task_) {
  report_.set_waypoint_count(kLookAhead);
  ReturnToStart();
}

absl::Status Robot::Step() {
  IRD_ASSIGN_OR_RETURN(const v1::ControlResponse response, stream_.Step(report_));
  report_.clear_changes();
  last_move_ = response.move();
  arrived_ = response.stop().reason() == v1::Stop::REASON_ARRIVED &&
             Distance(report_.cell(), task_.goal()) == 0;
  if (arrived_) return absl::OkStatus();
  if (last_move_.cells().empty() || Distance(last_move_.cells(0), report_.cell()) != 1 ||
      (obstacle_ && Distance(last_move_.cells(0), *obstacle_) == 0)) {
    return absl::InternalError(absl::StrCat("at ", report_.ShortDebugString(), " it was told ",
                                            response.ShortDebugString()));
  }
  *report_.mutable_cell() = last_move_.cells(0);
  return absl::OkStatus();
}

void Robot::SenseObstacle() {
  if (last_move_.cells_size() < kLookAhead) return;
  const v1::Cell& ahead = last_move_.cells(kLookAhead - 1);
  if (Distance(ahead, task_.goal()) == 0) return;
  if (obstacle_) *report_.add_changes()->mutable_cell() = *obstacle_;
  v1::CellChange& change = *report_.add_changes();
  *change.mutable_cell() = obstacle_.emplace(ahead);
  change.set_blocked(true);
}

void Robot::ReturnToStart() { *report_.mutable_cell() = task_.start(); }

}  // namespace ird::test
