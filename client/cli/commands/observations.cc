// ird posterior observations, and ird posterior without.
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/reports/question_report.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"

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
    v1::AnswerRequest answer;
    answer.set_posterior(PosteriorName(id_));
    for (const std::string& typed : dropped_) {
      IRD_ASSIGN_OR_RETURN(*answer.add_withdrawn_proxy_rewards(), ProxyName(typed));
    }
    IRD_ASSIGN_OR_RETURN(const v1::AnswerResponse response, client.Answer(answer));
    const v1::Posterior& posterior = response.posterior();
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
