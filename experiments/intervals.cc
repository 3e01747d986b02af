// ird experiment intervals: how often does a 90% interval hold the true weight?
#include <array>
#include <cmath>

#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "client/cli/shell/temporary_resources.h"
#include "experiments/estimates.h"
#include "experiments/findings.h"
#include "experiments/trials.h"

namespace ird::cli {
namespace {

constexpr int kSide = 12;
constexpr std::array kTerrains = {"a", "b", "c", "d"};
// The spread of the logarithm of each written weight about the true one.
constexpr std::array kErrors = {0.0, 0.1, 0.2, 0.3, 0.5, 1.0};

v1::Mdp DrawWorld(Engine& engine) {
  v1::Mdp mdp;
  mdp.set_horizon(4 * kSide);
  v1::Grid& grid = *mdp.mutable_grid();
  grid.mutable_start();
  std::uniform_int_distribution<size_t> terrain(0, kTerrains.size() - 1);
  for (int y = 0; y < kSide; ++y) {
    for (std::string& row = *grid.add_rows(); row.size() < kSide;)
      row += kTerrains[terrain(engine)];
  }
  grid.mutable_rows(kSide - 1)->back() = 'G';
  for (const char* name : kTerrains) {
    v1::Terrain& added = *grid.add_terrains();
    added.set_symbol(name);
    (*added.mutable_features())[name] = 1;
  }
  v1::Terrain& goal = *grid.add_terrains();
  goal.set_symbol("G");
  goal.set_goal(true);
  return mdp;
}

class Intervals : public Command {
  void Declare(Flags& flags) override {
    AddCount(flags, "--designers N", &designers_, 2, 10'000, "For each size of error");
    flags.Add("--beta LIST", &betas_, "Default: 30, which is a posterior's default, 3 and 0.3");
    flags.Add("--seed N", &seed_, "Default: 0");
    publisher_.Declare(flags, "intervals");
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.ConnectOrStart());
    Findings findings = {
        .label_names = {"beta", "proxy_error"},
        .measures = {{"covers", Measure::Unit::kShare}},
        .caption =
            absl::StrCat(Count(designers_, "designer"),
                         " each, with four terrains whose true costs are from 1 to 10. "
                         "Each written weight is the true one times exp(error x a normal draw).")};
    for (const double beta : betas_) {
      for (const double error : kErrors) {
        std::vector<double> shares(designers_);
        IRD_RETURN_IF_ERROR(RunTrials(designers_, "inferring", [&](int designer) {
          IRD_ASSIGN_OR_RETURN(shares[designer],
                               Covered(client, beta, error, EngineFor(seed_, designer)));
          return absl::OkStatus();
        }));
        findings.rows.push_back(
            {{"beta " + Number(beta), Percent(error)}, {EstimateShare(shares, kTerrains.size())}});
      }
    }
    findings.charts = {findings.ChartOf(0, 1, 0)};
    findings.charts[0].title = "True weights inside their 90% intervals";
    findings.charts[0].x_label = "error of the proxy";
    return publisher_.Publish(findings, session);
  }

  // The share of one designer's weights.
  static absl::StatusOr<double> Covered(const Client& client, double beta, double error,
                                        Engine engine) {
    std::map<std::string, double> truth;
    v1::ProxyReward written;
    for (const char* name : kTerrains) {
      truth[name] = -std::pow(10, std::uniform_real_distribution()(engine));
      (*written.mutable_weights()->mutable_values())[name] =
          truth[name] * std::exp(error * std::normal_distribution()(engine));
    }
    TemporaryResources scratch(client);
    IRD_ASSIGN_OR_RETURN(const std::string mdp, scratch.Store(DrawWorld(engine)));
    IRD_ASSIGN_OR_RETURN(const std::string proxy, scratch.Store(mdp, written));
    v1::InferenceOptions options;
    options.set_beta(beta);
    IRD_ASSIGN_OR_RETURN(const std::string name, scratch.Infer({proxy}, options));
    IRD_ASSIGN_OR_RETURN(const v1::Posterior posterior, client.GetPosterior(name, v1::VIEW_BASIC));
    const auto covers = [&](const v1::WeightSummary& weight) {
      return weight.spread().low() <= truth[weight.feature()] &&
             truth[weight.feature()] <= weight.spread().high();
    };
    return static_cast<double>(std::ranges::count_if(posterior.weights(), covers)) /
           kTerrains.size();
  }

  std::vector<double> betas_ = {30, 3, 0.3};
  int designers_ = 100;
  int64_t seed_ = 0;
  Publisher publisher_;
};

const Registration<Intervals> kIntervals(
    "experiment intervals", "Measure how often a posterior's intervals hold the true reward");

}  // namespace
}  // namespace ird::cli
