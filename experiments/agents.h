// The agents that experiments compare, and the options that multiply them in Lavaland.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "client/cli/shell/flags.h"
#include "client/cli/shell/temporary_resources.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// Values with the words that name them.
template <typename T>
using Named = std::vector<std::pair<std::string, T>>;

// An option that takes some of the words of `known`, separated by commas.
template <typename T>
void AddWords(Flags& flags, const std::string& name, Named<T>* chosen, const std::string& help,
              const Named<T>& known) {
  const std::string words =
      absl::StrJoin(known, ", ", [](std::string* text, const auto& one) { *text += one.first; });
  flags.Parse(
      name + " LIST", absl::StrCat("Any of ", words, ". ", help), [=](const std::string& text) {
        const std::vector<std::string> given = absl::StrSplit(text, ',');
        for (const std::string& word : given) {
          if (absl::c_any_of(known, [&](const auto& one) { return one.first == word; })) continue;
          return absl::InvalidArgumentError(absl::StrCat("\"", word, "\" is not one of ", words));
        }
        *chosen = known;
        std::erase_if(*chosen,
                      [&](const auto& one) { return !absl::c_linear_search(given, one.first); });
        return absl::OkStatus();
      });
}

struct Agent {
  std::string label;
  std::optional<v1::InferenceOptions> inference;  // None: it takes the proxy literally.
  v1::Risk risk;
  bool blacklist = false;
};

// MaxEnt-Z with the paper's prior, and no fence.
Agent PapersAgent(std::string label);

// Each agent's posterior, or "" for one that infers nothing. Agents that infer alike share one.
absl::StatusOr<std::vector<std::string>> Train(TemporaryResources& scratch, const v1::Mdp& world,
                                               const v1::Reward& written,
                                               const std::vector<Agent>& agents);

class AgentFlags {
 public:
  // --scope, --baseline, --alpha and --beta, each a list.
  void Declare(Flags& flags);

  // The literal agent, the blacklist, the paper's two under every combination of the lists, and
  // ours.
  std::vector<Agent> Agents() const;

 private:
  Named<v1::RiskScope> scopes_;
  Named<v1::Baseline> baselines_;
  std::vector<double> alphas_;
  std::vector<double> betas_;
};

}  // namespace ird::cli
