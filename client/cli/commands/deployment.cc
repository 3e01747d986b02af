// ird deployment create, get, list, update, history, rollback and delete.
#include "absl/time/time.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/shell/names.h"

namespace ird::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr char kEtagHelp[] = "Do nothing unless the deployment still has this etag";

// The flags that `deployment create` and `deployment update` share.
class DeploymentFlags {
 public:
  void Declare(Flags& flags, bool required) {
    for (const Flag flag : {flags.Add("--world ID", &world_, "A stored MDP"),
                            flags.Add("--posterior ID", &posterior_, "A stored posterior")}) {
      if (required) flag.Required();
    }
    risk_.Declare(flags, RiskFlags::Use::kPlan);
    Flags perception = flags.Under("How robots' reports are read");
    perception.Add(
        "--unpriced-share S", &unpriced_share_,
        "Unpriced classes that come to less than this of a cell are noise. Default: 0.2");
    perception.Add("--classified-share S", &classified_share_,
                   "A cell whose classes come to less than this is unclassified. Default: 0.5");
  }

  void Fill(v1::Deployment& deployment) const {
    if (!world_.empty()) deployment.set_mdp(MdpName(world_));
    if (!posterior_.empty()) deployment.set_posterior(PosteriorName(posterior_));
    v1::Deployment given;
    risk_.Fill(given);
    if (!given.risk().zero_layers().empty()) deployment.mutable_risk()->clear_zero_layers();
    if (unpriced_share_) given.mutable_perception()->set_unpriced_share(*unpriced_share_);
    if (classified_share_) given.mutable_perception()->set_classified_share(*classified_share_);
    deployment.MergeFrom(given);
  }

 private:
  std::string world_;
  std::string posterior_;
  RiskFlags risk_;
  std::optional<double> unpriced_share_;
  std::optional<double> classified_share_;
};

class CreateDeployment : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, kIdHelp).Required();
    given_.Declare(flags, /*required=*/true);
    flags.Examples({"ird deployment create hall --world workshop --posterior workshop"});
  }

  absl::Status Run(Session& session) override {
    v1::Deployment deployment;
    given_.Fill(deployment);
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session, client.CreateDeployment(id_, deployment), PrintDeployment);
  }

  std::string id_;
  DeploymentFlags given_;
};

class GetDeployment : public Command {
  void Declare(Flags& flags) override { flags.Add("ID", &id_, "A deployment").Required(); }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session, client.GetDeployment(DeploymentName(id_)), PrintDeployment);
  }

  std::string id_;
};

class ListDeployments : public Command {
  void Declare(Flags& /*flags*/) override {}

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const auto deployments, client.ListDeployments());
    v1::ListDeploymentsResponse all;
    Rows rows = {{"deployment", "world", "posterior", "revision", "changed"}};
    for (const v1::Deployment& one : deployments) {
      *all.add_deployments() = one;
      rows.push_back({ShortName(one.name()), ShortName(one.mdp()), ShortName(one.posterior()),
                      absl::StrCat(one.revision()), Ago(one.update_time())});
    }
    if (session.json()) return PrintJson(all);
    PrintTable(rows);
    return absl::OkStatus();
  }
};

class UpdateDeployment : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, "A deployment. What no flag names stays as it is").Required();
    flags.Add("--etag ETAG", &etag_, kEtagHelp);
    flags.Add("--reset-risk", &reset_risk_,
              "First put the risk and perception settings back to their defaults");
    given_.Declare(flags, /*required=*/false);
    flags.Examples({"ird deployment update hall --posterior workshop-v2",
                    "ird deployment update hall --alpha 0.95"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(v1::Deployment deployment, client.GetDeployment(DeploymentName(id_)));
    const int64_t before = deployment.revision();
    if (!etag_.empty()) deployment.set_etag(etag_);
    if (reset_risk_) {
      deployment.clear_risk();
      deployment.clear_perception();
    }
    given_.Fill(deployment);
    return PrintReply(
        session, client.UpdateDeployment(deployment), [&](const v1::Deployment& after) {
          after.revision() == before ? Say(id_, " has that already.") : PrintRevision(after);
        });
  }

  std::string id_;
  std::string etag_;
  bool reset_risk_ = false;
  DeploymentFlags given_;
};

class History : public Command {
  void Declare(Flags& flags) override { flags.Add("ID", &id_, "A deployment").Required(); }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const auto revisions, client.ListRevisions(DeploymentName(id_)));
    v1::ListRevisionsResponse all;
    Rows rows = {{"revision", "time (UTC)", "by", "change"}};
    for (const v1::Deployment& one : revisions) {
      *all.add_revisions() = one;
      rows.push_back({absl::StrCat(one.revision()),
                      absl::FormatTime("%F %T", absl::FromUnixSeconds(one.update_time().seconds()),
                                       absl::UTCTimeZone()),
                      one.caller(), ChangeOf(one)});
    }
    if (session.json()) return PrintJson(all);
    PrintTable(rows);
    return absl::OkStatus();
  }

  std::string id_;
};

class Rollback : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, "A deployment").Required();
    flags.Add("--to REVISION", &revision_,
              "Default: the one before the last change that still stands");
    flags.Add("--etag ETAG", &etag_, kEtagHelp);
  }

  absl::Status Run(Session& session) override {
    if (revision_ && *revision_ < 1) return Invalid("--to", "revisions count from 1");
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session,
                      client.RollbackDeployment(DeploymentName(id_), revision_.value_or(0), etag_),
                      PrintRevision);
  }

  std::string id_;
  std::optional<int64_t> revision_;
  std::string etag_;
};

class DeleteDeployment : public DeleteCommand {
  absl::Status Delete(const Client& client, const std::string& typed) override {
    return client.DeleteDeployment(DeploymentName(typed));
  }
};

const Registration<CreateDeployment> kCreate("deployment create",
                                             "Give a world and a posterior a name that robots use");
const Registration<GetDeployment> kGet("deployment get", "Show a deployment and its zones");
const Registration<ListDeployments> kList("deployment list", "List the deployments");
const Registration<UpdateDeployment> kUpdate("deployment update",
                                             "Change its world, posterior or risk settings");
const Registration<History> kHistory("deployment history", "List its revisions");
const Registration<Rollback> kRollback("deployment rollback",
                                       "Undo its last change, or go back to a revision");
const Registration<DeleteDeployment> kDelete("deployment delete",
                                             "Delete deployments, which stops their robots");

}  // namespace
}  // namespace ird::cli
