// ird posterior observations, and ird posterior without.
#include <algorithm>

#include "client/cli/command.h"
#include "client/cli/commands/interview.h"
#include "client/cli/commands/question_report.h"
#include "client/cli/names.h"
#include "client/cli/output.h"
#include "client/cli/reports.h"
#include "client/cli/reward_flags.h"

namespace ird::cli {
namespace {

std::string Describe(const v1::ProxyReward& proxy) {
  if (proxy.has_choice()) {
    return absl::StrCat("picked from ", proxy.choice().rejected_size() + 1, " the behaviour with ",
                        FormatTotals(proxy.expected_features()));
  }
  return (IsPriceList(proxy) ? "priced " : "wrote ") +
         (proxy.has_weights() ? FormatWeights(proxy.weights()) : "a table");
}

class ListObservations : public Command {
  void Declare(Flags& flags) override { flags.Add("ID", &id_, "A stored posterior").Required(); }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Posterior posterior,
                         client.GetPosterior(PosteriorName(id_), v1::VIEW_BASIC));
    v1::ListProxyRewardsResponse all;
    std::vector<std::vector<std::string>> rows = {{"observation", "the designer"}};
    for (const std::string& name : posterior.proxy_rewards()) {
      IRD_ASSIGN_OR_RETURN(*all.add_proxy_rewards(), client.GetProxyReward(name, v1::VIEW_BASIC));
      rows.push_back({ShortName(name), Describe(*all.proxy_rewards().rbegin())});
    }
    if (session.json()) return PrintJson(all);
    PrintTable(rows);
    return absl::OkStatus();
  }

  std::string id_;
};

class InferWithout : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, "A stored posterior, which stays as it is").Required();
    flags.AddEach("OBSERVATION...", &dropped_, "As `ird posterior observations` names them")
        .Required();
    flags.Examples({"ird posterior without outdoor-v3 volcano/answer-2-5f0c91ab"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(v1::Posterior parent,
                         client.GetPosterior(PosteriorName(id_), v1::VIEW_BASIC));
    std::vector<std::string> kept(parent.proxy_rewards().begin(), parent.proxy_rewards().end());
    for (const std::string& typed : dropped_) {
      IRD_ASSIGN_OR_RETURN(const std::string name, ProxyName(typed));
      if (!std::ranges::count(parent.proxy_rewards(), name)) {
        return Invalid(typed, "not among the observations of ", id_,
                       ", which `ird posterior observations ", id_, "` lists");
      }
      std::erase(kept, name);
    }
    if (kept.empty()) return Invalid(id_, "would be left with no observation");
    parent.mutable_proxy_rewards()->Assign(kept.begin(), kept.end());
    IRD_ASSIGN_OR_RETURN(const v1::Posterior posterior, InferNextVersion(client, parent));
    if (session.json()) return PrintJson(posterior);
    PrintPosterior(posterior);
    return absl::OkStatus();
  }

  std::string id_;
  std::vector<std::string> dropped_;
};

const Registration<ListObservations> kObservations(
    "posterior observations", "List the written rewards and answers that a posterior rests on");
const Registration<InferWithout> kWithout("posterior without",
                                          "Infer again without some mistaken observations");

}  // namespace
}  // namespace ird::cli
