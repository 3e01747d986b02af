// Tasks that are not Lavaland. Each draws worlds like the one that the designer saw, and new ones
// where the written reward misleads.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/trials.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

struct TaskWorld {
  v1::Mdp mdp;
  std::vector<double> harm;  // 1 or 0, laid out as FeaturesOf does.
};

struct Task {
  std::string name;
  // The true reward: these weights, of which the designer writes a noisy copy, less `harm_cost`
  // for each harmful step.
  std::map<std::string, double> weights;
  double harm_cost = 0;
  TaskWorld (*draw)(bool is_new, Engine& engine);
};

const std::vector<Task>& Tasks();

}  // namespace ird::cli
