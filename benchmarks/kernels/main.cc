// Times the core's kernels on one thread, under each instruction set that this processor has.
#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/compute/random.h"
#include "core/mdp/build.h"
#include "core/mdp/soft_sweep.h"
#include "core/mdp/value_iteration.h"
#include "hwy/targets.h"

namespace ird {
namespace {

Mdp Yard(int side, Grid::Options options) {
  Random random(0, "yard");
  std::vector<std::string> rows(side, std::string(side, '.'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = random.Uniform() < 0.3 ? 'g' : '.';
  }
  rows.front().front() = 'g';
  rows.back().back() = 'T';
  return *BuildWorld(GridSpec{.horizon = 3 * side,
                              .rows = {rows.begin(), rows.end()},
                              .terrains = {{.symbol = ".", .features = {{"dirt", 1}}},
                                           {.symbol = "g", .features = {{"grass", 1}}},
                                           {.symbol = "T", .goal = true}},
                              .start = Cell{0, 0},
                              .options = options})
              ->episodes();
}

benchmark::Counter TimePer(int64_t count) {
  return {static_cast<double>(count),
          benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

// One gradient in each lane. A `scale` of 1000 underflows on the grass at the start, and so forces
// the log domain.
void Sweep(benchmark::State& state, int side, Grid::Options options, double scale) {
  const Mdp mdp = Yard(side, options);
  SoftSweep sweep = SoftSweep::Create(mdp, mdp.features(), {}).value();
  const LaneMatrix weights = (scale * Vector{{-1, -3}}).replicate<1, kLanes>();
  while (state.KeepRunning()) benchmark::DoNotOptimize(sweep.Run(weights, {}).log_partition[0]);
  state.counters["per_transition"] = TimePer(sweep.work() * kLanes);
}

void Backup(benchmark::State& state, int side, Grid::Options options) {
  const Mdp mdp = Yard(side, options);
  const RewardTable reward = *TabulateReward(mdp, NamedValues{{"dirt", -1}, {"grass", -3}});
  while (state.KeepRunning()) benchmark::DoNotOptimize(ValueIteration(mdp, reward, {})->value);
  state.counters["per_transition"] = TimePer(mdp.transition_count() * mdp.horizon());
}

void Register(const std::string& name, const std::function<void(benchmark::State&)>& run) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if ((target & (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)) != 0) continue;  // The core has none.
    const std::string label = absl::StrCat(name, "/", hwy::TargetName(target));
    benchmark::RegisterBenchmark(label.c_str(), [=](benchmark::State& state) {
      hwy::SetSupportedTargetsForTest(target);
      run(state);
    })->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace
}  // namespace ird

int main(int argc, char** argv) {
  using ird::Backup, ird::Register, ird::Sweep;
  Register("sweep/16", [](auto& state) { Sweep(state, 16, {}, 1); });
  Register("sweep/64", [](auto& state) { Sweep(state, 64, {}, 1); });
  Register("sweep/16/diagonal", [](auto& state) { Sweep(state, 16, {.diagonal = true}, 1); });
  Register("sweep/16/slippery", [](auto& state) { Sweep(state, 16, {.slip = 0.1}, 1); });
  Register("sweep/16/log-domain", [](auto& state) { Sweep(state, 16, {}, 1000); });
  Register("backup/128", [](auto& state) { Backup(state, 128, {}); });
  Register("backup/512", [](auto& state) { Backup(state, 512, {}); });
  Register("backup/128/diagonal", [](auto& state) { Backup(state, 128, {.diagonal = true}); });
  Register("backup/128/slippery", [](auto& state) { Backup(state, 128, {.slip = 0.1}); });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
