// The obvious rival: follow the proxy literally, but forbid any feature, or any amount of one, that
// training did not have.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ird/v1/mdp.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// By feature: a value for each state or, in a table, each state and action.
std::map<std::string, std::vector<double>> FeaturesOf(const v1::Mdp& mdp);

// `reward` is weights or a table. A feature with no weight weighs 0.
v1::Reward AsTable(const v1::Mdp& mdp, const v1::Reward& reward);

class Blacklist {
 public:
  explicit Blacklist(const v1::Mdp& training);

  // `proxy`, less a penalty on what is forbidden that no gain makes up for.
  v1::Reward RewardIn(const v1::Mdp& mdp, const v1::Reward& proxy) const;

 private:
  std::map<std::string, std::pair<double, double>> ranges_;
};

}  // namespace ird::cli
