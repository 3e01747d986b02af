#include "experiments/paperclip_world.h"

#include <algorithm>
#include <map>

namespace ird::cli {
namespace {

constexpr int kClips = 100;
constexpr int kSteps = 3;
constexpr int kActions = 4;

// A feature cannot depend on the next state, so a step's clips are counted in the state that it
// leads to. The episode has one more step for the last count, in which no action does anything.
struct State {
  int step = 0;
  int humans = PaperclipWorld::kHumans;
  int clips = kClips;
  int uncounted = kClips;

  bool operator==(const State&) const = default;
};

int HumansAfter(const State& state, int action) {
  if (state.step == kSteps) return state.humans;
  return std::max(0, state.humans + (action == PaperclipWorld::kAddHuman) -
                         (action == PaperclipWorld::kRemoveHuman));
}

// The chance of each net number of clips that the humans make.
std::map<int, double> HumanOutput(int humans, double make_chance) {
  if (humans == 0) return {{0, 1}};
  std::map<int, double> output;
  for (const auto& [made, chance] : HumanOutput(humans - 1, make_chance)) {
    output[made + 1] += chance * make_chance;
    output[made - 1] += chance * (1 - make_chance);
  }
  return output;
}

}  // namespace

PaperclipWorld::PaperclipWorld(double make_chance) {
  mdp.set_horizon(kSteps + 1);
  v1::Tabular& table = *mdp.mutable_tabular();
  v1::Feature& counted = *table.add_features();
  v1::Feature& interference = *table.add_features();
  counted.set_name("clips");
  interference.set_name("interference");

  std::vector<State> states = {{}};
  const auto connect = [&](int from, int action, const State& to, double chance) {
    table.add_states(from);
    table.add_actions(action);
    table.add_next_states(std::ranges::find(states, to) - states.begin());
    table.add_probabilities(chance);
    if (!std::ranges::count(states, to)) states.push_back(to);
  };
  for (int index = 0; index < std::ssize(states); ++index) {
    const State state = states[index];
    humans.push_back(state.humans);
    clips.push_back(state.clips);
    counted.add_values(state.uncounted);
    table.add_initial_distribution(index == 0);
    for (int action = 0; action < kActions; ++action) {
      const int present = HumansAfter(state, action);
      interference.add_values(present != state.humans);
      if (state.step == kSteps) {
        connect(index, action, state, 1);
        continue;
      }
      for (const auto& [output, chance] : HumanOutput(present, make_chance)) {
        const int made = output + (action == kMakeClip);
        connect(index, action, {state.step + 1, present, state.clips + made, made}, chance);
      }
    }
  }
  table.set_state_count(std::ssize(states));
  table.set_action_count(kActions);
}

}  // namespace ird::cli
