#include "client/cli/experiments/lavaland_agents.h"

#include "client/cli/output.h"

namespace ird::cli {
namespace {

// Replaces each agent by one for each of `values`, if there are any. `apply` gives its label's end.
template <typename T, typename Apply>
void Vary(std::vector<Agent>& agents, const std::vector<T>& values, const Apply& apply) {
  if (values.empty()) return;
  for (const Agent& agent : std::exchange(agents, {})) {
    for (const T& value : values) {
      Agent& varied = agents.emplace_back(agent);
      absl::StrAppend(&varied.label, "; ", apply(varied, value));
    }
  }
}

}  // namespace

void AgentFlags::Declare(Flags& flags) {
  Flags compare = flags.Under("Compare the paper's agents under each of");
  AddWords<v1::RiskScope>(
      compare, "--scope", &scopes_, "Default: step",
      {{"step", v1::RISK_SCOPE_STEP}, {"trajectory", v1::RISK_SCOPE_TRAJECTORY}});
  AddWords<v1::Baseline>(compare, "--baseline", &baselines_, "Default: training-features",
                         {{"training-features", v1::BASELINE_TRAINING_FEATURES},
                          {"initial-state", v1::BASELINE_INITIAL_STATE},
                          {"log-partition", v1::BASELINE_LOG_PARTITION},
                          {"none", v1::BASELINE_NONE}});
  compare.Add("--alpha LIST", &alphas_, "0 is the mean, 1 the worst case. Default: 0.8");
  compare.Add("--beta LIST", &betas_, "Default: 30 for MaxEnt-Z, 1 for Sample-Z");
}

std::vector<Agent> AgentFlags::Agents() const {
  std::vector<Agent> agents = {{"Sample-Z", v1::InferenceOptions()},
                               {"MaxEnt-Z", v1::InferenceOptions()}};
  agents[0].inference->set_normalizer(v1::NORMALIZER_SAMPLE);
  for (Agent& agent : agents) {
    agent.inference->mutable_prior()->set_kind(v1::Prior::KIND_ZERO_MEAN);
    agent.risk.set_disable_fence(true);
  }
  Vary(agents, betas_, [](Agent& agent, double beta) {
    agent.inference->set_beta(beta);
    return "beta " + Number(beta);
  });
  Vary(agents, scopes_, [](Agent& agent, const auto& scope) {
    agent.risk.set_scope(scope.second);
    return scope.first;
  });
  Vary(agents, baselines_, [](Agent& agent, const auto& baseline) {
    agent.risk.set_baseline(baseline.second);
    return baseline.first;
  });
  Vary(agents, alphas_, [](Agent& agent, double alpha) {
    agent.risk.set_alpha(alpha);
    return "alpha " + Number(alpha);
  });
  agents.insert(agents.begin(), {"literal"});
  agents.push_back({"ird default", v1::InferenceOptions()});
  return agents;
}

}  // namespace ird::cli
