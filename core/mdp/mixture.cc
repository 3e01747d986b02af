#include "core/mdp/mixture.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "core/compute/pacer.h"
#include "core/mdp/flow.h"

namespace ird {
namespace {

// Where the other parts of a mixture take another action than the heaviest, at one step.
struct Departures {
  struct Entry {
    int32_t state;
    int32_t action;
    double probability;
  };
  std::vector<Entry> entries;  // By state.
};

class MixedPolicy final : public Policy {
 public:
  MixedPolicy(std::shared_ptr<const DeterministicPolicy> usual, std::vector<Departures> steps)
      : usual_(std::move(usual)), steps_(std::move(steps)) {}

  void Probabilities(int step, int state, absl::Span<double> out) const override {
    std::ranges::fill(out, 0.0);
    double rest = 1;
    for (const auto& entry :
         std::ranges::equal_range(steps_[step].entries, state, {}, &Departures::Entry::state)) {
      out[entry.action] += entry.probability;
      rest -= entry.probability;
    }
    out[usual_->action(step, state)] = std::max(rest, 0.0);
  }

 private:
  std::shared_ptr<const DeterministicPolicy> usual_;
  std::vector<Departures> steps_;
};

Departures FindDepartures(const std::vector<WeightedPolicy>& parts, const std::vector<Flow>& flows,
                          int step) {
  Departures departures;
  for (size_t part = 1; part < parts.size(); ++part) {
    const DeterministicPolicy& usual = *parts[0].policy;
    const DeterministicPolicy& other = *parts[part].policy;
    for (const int state : flows[part].states()) {
      const int action = other.action(step, state);
      if (action == usual.action(step, state)) continue;
      const double mass = parts[part].weight * flows[part].mass(state);
      if (mass == 0) continue;
      double total = 0;
      for (size_t i = 0; i < parts.size(); ++i) total += parts[i].weight * flows[i].mass(state);
      departures.entries.push_back({state, action, mass / total});
    }
  }
  if (!std::ranges::is_sorted(departures.entries, {}, &Departures::Entry::state)) {
    std::ranges::stable_sort(departures.entries, {}, &Departures::Entry::state);
  }
  departures.entries.shrink_to_fit();
  return departures;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Policy>> Mix(const Mdp& mdp, std::vector<WeightedPolicy> parts,
                                                  const Context& context) {
  std::erase_if(parts, [](const WeightedPolicy& part) { return part.weight <= 0; });
  std::ranges::stable_sort(parts, std::greater(), &WeightedPolicy::weight);
  if (parts.size() == 1) return parts[0].policy;
  IRD_RETURN_IF_ERROR(context.MakeRoom(parts.size() * Flow::Bytes(mdp)));
  std::vector<Flow> flows;
  flows.reserve(parts.size());
  for (const WeightedPolicy& part : parts) flows.emplace_back(mdp, *part.policy);
  std::vector<Departures> steps;
  Pacer pacer;
  for (int step = 0; step < mdp.horizon(); ++step) {
    steps.push_back(FindDepartures(parts, flows, step));
    for (Flow& flow : flows) {
      flow.Advance(step);
      IRD_RETURN_IF_ERROR(pacer.Check(context, std::ssize(flow.states()) * mdp.action_count()));
    }
  }
  return std::make_shared<MixedPolicy>(parts[0].policy, std::move(steps));
}

}  // namespace ird
