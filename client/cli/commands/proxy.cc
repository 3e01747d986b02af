// ird proxy create, get, list and delete.
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/formats/rewards.h"

namespace ird::cli {
namespace {

class CreateProxy : public Command {
  void Declare(Flags& flags) override {
    flags.Add("MDP", &mdp_, "The stored world that the designer was looking at").Required();
    flags.Add("ID", &id_, kIdHelp).Required();
    flags.Add("--rationality R", &rationality_,
              "The designer pictures an agent that follows R times this reward. Default: chosen so "
              "that the reward's units do not matter");
    flags.Add("--price-list", &price_list_,
              "Take the weights at their word, as prices measured from the goal's reward. On a "
              "site they always are");
    flags.Add("--unnamed-are-zero", &unnamed_are_zero_,
              "A feature with no weight weighs 0, as in the paper, instead of staying unfamiliar");
    reward_.DeclareLiteral(flags);
    Flags choice = flags.Under("Weights that were picked from a list");
    const Flag rejected =
        choice.Add("--rejected FILE", &rejected_file_, "The others, as a YAML or JSON list");
    choice.Add("--beta B", &beta_, "How reliable the pick is. Default: 1").Needs(rejected);
    choice
        .Add("--slip-rate P", &slip_rate_,
             "The chance that it was made at random. Default: 0.1, or 0 with --beta")
        .Needs(rejected);
    flags.Examples({"ird proxy create yard first --weights dirt=-1,grass=-3"});
  }

  absl::StatusOr<v1::ProxyReward> Written() const {
    IRD_ASSIGN_OR_RETURN(v1::Reward reward, reward_.Read());
    v1::ProxyReward proxy;
    if (reward.has_table()) {
      proxy.mutable_table()->Swap(reward.mutable_table());
    } else {
      proxy.mutable_weights()->Swap(reward.mutable_weights());
    }
    if (rationality_) proxy.set_rationality(*rationality_);
    if (!rejected_file_.empty()) {
      IRD_ASSIGN_OR_RETURN(const auto rejected, formats::ReadWeightsList(rejected_file_));
      proxy.mutable_choice()->mutable_rejected()->Add(rejected.begin(), rejected.end());
    }
    if (beta_) proxy.mutable_choice()->set_beta(*beta_);
    if (slip_rate_) proxy.mutable_choice()->set_slip_rate(*slip_rate_);
    if (unnamed_are_zero_) proxy.set_unnamed_are_zero(true);
    proxy.set_price_list(price_list_);
    return proxy;
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(v1::ProxyReward proxy, Written());
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(proxy, client.CreateProxyReward(MdpName(mdp_), id_, std::move(proxy)));
    if (session.json()) return PrintJson(proxy);
    Say("Stored ", ShortName(proxy.name()), ".");
    PrintProxy(proxy);
    return absl::OkStatus();
  }

  std::string mdp_;
  std::string id_;
  RewardFlags reward_;
  std::optional<double> rationality_;
  std::string rejected_file_;
  std::optional<double> beta_;
  std::optional<double> slip_rate_;
  bool price_list_ = false;
  bool unnamed_are_zero_ = false;
};

class GetProxy : public Command {
  void Declare(Flags& flags) override {
    flags.Add("NAME", &name_, "A stored proxy reward, as MDP/ID").Required();
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const std::string name, ProxyName(name_));
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(
        const v1::ProxyReward proxy,
        client.GetProxyReward(name, session.json() ? v1::VIEW_FULL : v1::VIEW_BASIC));
    if (session.json()) return PrintJson(proxy);
    PrintProxy(proxy);
    return absl::OkStatus();
  }

  std::string name_;
};

class ListProxies : public Command {
  void Declare(Flags& flags) override { flags.Add("MDP", &mdp_, "Only those of this world"); }

  static std::string Reward(const v1::ProxyReward& proxy) {
    constexpr int kMostWeights = 8;
    if (!proxy.has_weights()) return "a table";
    const int count = proxy.weights().values_size();
    return count > kMostWeights ? Count(count, "weight") : FormatWeights(proxy.weights());
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const auto proxies, client.ListProxyRewards(MdpName(mdp_)));
    if (session.json()) {
      v1::ListProxyRewardsResponse all;
      all.mutable_proxy_rewards()->Add(proxies.begin(), proxies.end());
      return PrintJson(all);
    }
    std::vector<std::vector<std::string>> rows = {{"proxy", "kind", "reward"}};
    for (const v1::ProxyReward& proxy : proxies) {
      rows.push_back({ShortName(proxy.name()),
                      proxy.has_choice()   ? "picked"
                      : IsPriceList(proxy) ? "prices"
                                           : "written",
                      Reward(proxy)});
    }
    PrintTable(rows);
    return absl::OkStatus();
  }

  std::string mdp_ = "-";
};

class DeleteProxy : public DeleteCommand {
  absl::Status Delete(const Client& client, const std::string& typed) override {
    IRD_ASSIGN_OR_RETURN(const std::string name, ProxyName(typed));
    return client.DeleteProxyReward(name);
  }
};

const Registration<CreateProxy> kCreate("proxy create", "Store the reward written for a world");
const Registration<GetProxy> kGet("proxy get", "Show a proxy reward and what its agent collects");
const Registration<ListProxies> kList("proxy list", "List the proxy rewards");
const Registration<DeleteProxy> kDelete(
    "proxy delete", "Delete proxy rewards, as MDP/ID, that no posterior rests on");

}  // namespace
}  // namespace ird::cli
