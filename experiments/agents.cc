#include "experiments/agents.h"

#include <map>

#include "client/cli/shell/output.h"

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

Agent PapersAgent(std::string label) {
  Agent agent = {std::move(label), v1::InferenceOptions()};
  agent.inference->mutable_prior()->set_kind(v1::Prior::KIND_ZERO_MEAN);
  agent.risk.set_disable_fence(true);
  return agent;
}

absl::StatusOr<std::vector<std::string>> Train(TemporaryResources& scratch, const v1::Mdp& world,
                                               const v1::Reward& written,
                                               const std::vector<Agent>& agents) {
  v1::ProxyReward message;
  if (written.has_weights()) *message.mutable_weights() = written.weights();
  if (written.has_table()) *message.mutable_table() = written.table();
  IRD_ASSIGN_OR_RETURN(const std::string mdp, scratch.Store(world));
  IRD_ASSIGN_OR_RETURN(const std::string proxy, scratch.Store(mdp, message));
  std::map<std::string, std::string> by_options;
  std::vector<std::string> posteriors;
  for (const Agent& agent : agents) {
    posteriors.emplace_back();
    if (!agent.inference) continue;
    std::string& posterior = by_options[agent.inference->SerializeAsString()];
    if (posterior.empty()) {
      IRD_ASSIGN_OR_RETURN(posterior, scratch.Infer({proxy}, *agent.inference));
    }
    posteriors.back() = posterior;
  }
  return posteriors;
}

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
  std::vector<Agent> agents = {PapersAgent("Sample-Z"), PapersAgent("MaxEnt-Z")};
  agents[0].inference->set_normalizer(v1::NORMALIZER_SAMPLE);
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
  agents.insert(agents.begin(), {{"literal"}, {.label = "blacklist", .blacklist = true}});
  agents.push_back({"ird default", v1::InferenceOptions()});
  return agents;
}

}  // namespace ird::cli
