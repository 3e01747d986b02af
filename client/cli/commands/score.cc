// ird score: evaluates a policy from a file, under a posterior or a literal reward.
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/arguments/world_argument.h"
#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/reports.h"
#include "client/formats/policy.h"

namespace ird::cli {
namespace {

class Score : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    flags
        .Add("--policy FILE", &policy_file_,
             "CSV as `ird plan --csv` writes it, or an array of actions or of probabilities, for "
             "each step or for all")
        .Required();
    reward_.Declare(flags);
    risk_.Declare(flags, RiskFlags::Use::kScore);
    flags.Examples({"ird score examples/volcano.yaml --posterior outdoor --policy policy.csv"});
  }

  absl::Status Run(Session& session) override {
    v1::ScorePolicyRequest request;
    IRD_RETURN_IF_ERROR(world_.Fill(request));
    IRD_RETURN_IF_ERROR(reward_.Fill(request));
    risk_.Fill(request);
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, world_.Load(client));
    int states = mdp->tabular().state_count(), actions = mdp->tabular().action_count();
    for (const std::string& row : mdp->grid().rows()) states += static_cast<int>(row.size());
    if (mdp->has_grid()) actions = mdp->grid().diagonal() ? 8 : 4;
    IRD_ASSIGN_OR_RETURN(*request.mutable_policy(),
                         formats::ReadPolicy(policy_file_, states, actions));
    return PrintReply(session, world_.Locate(client.ScorePolicy(request)), PrintScore);
  }

  WorldArgument world_;
  RewardFlags reward_;
  RiskFlags risk_;
  std::string policy_file_;
};

const Registration<Score> kScore("score", "Judge any policy under a posterior");

}  // namespace
}  // namespace ird::cli
