// ird zone add, list and delete.
#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/shell/names.h"
#include "client/formats/rewards.h"

namespace ird::cli {
namespace {

class AddZone : public Command {
  void Declare(Flags& flags) override {
    flags.Add("DEPLOYMENT", &deployment_, "A deployment").Required();
    flags.Add("--id ID", &id_, "Its name. Default: zone-REVISION");
    flags.Add("--for TIME", &lifetime_, "As in 90s, 15m or 1h. Default: until it is deleted");
    Flags where =
        flags.Under("Where (one of), in metres or, with no frame, in cells from the top left");
    const Flag box = where.Add("--box X0,Y0,X1,Y1", &box_, "Two opposite corners");
    const Flag polygon =
        where.Add("--polygon X,Y,X,Y,X,Y", &corners_, "Three or more corners").Excludes(box);
    where
        .Add("--encounter ID", &encounter_,
             "Where that is. With neither flag below, the zone gets its features")
        .Excludes(box)
        .Excludes(polygon);
    Flags what = flags.Under("What it is");
    what.Add("--keep-out", &keep_out_, "Robots stay out, and those inside leave");
    what.Add("--features NAME=VALUE,...|FILE", &features_, "Its terrain, as in spill=1");
    flags.Examples({"ird zone add hall --box 10,0,12,14 --keep-out --for 1h",
                    "ird zone add hall --encounter 5f0c91ab --for 30m"});
  }

  absl::Status Run(Session& session) override {
    if (box_.empty() && corners_.empty() && encounter_.empty())
      return absl::InvalidArgumentError("give one of --box, --polygon and --encounter");
    if (encounter_.empty() && !keep_out_ && features_.empty())
      return absl::InvalidArgumentError("give --keep-out or --features");
    if (!box_.empty() && box_.size() != 4)
      return Invalid("--box", "must be four numbers, X0,Y0,X1,Y1");
    if (corners_.size() % 2 != 0) return Invalid("--polygon", "must be pairs of numbers");
    if (!box_.empty())
      corners_ = {box_[0], box_[1], box_[2], box_[1], box_[2], box_[3], box_[0], box_[3]};

    v1::AddZoneRequest request;
    request.set_deployment(DeploymentName(deployment_));
    request.set_encounter(encounter_);
    if (lifetime_) request.set_lifetime(absl::ToDoubleSeconds(*lifetime_));
    v1::Zone& zone = *request.mutable_zone();
    zone.set_id(id_);
    zone.set_keep_out(keep_out_);
    for (size_t i = 0; i < corners_.size(); i += 2) {
      v1::Pose& corner = *zone.add_polygon();
      corner.set_x(corners_[i]);
      corner.set_y(corners_[i + 1]);
    }
    if (!features_.empty()) {
      IRD_ASSIGN_OR_RETURN(const v1::Weights features, formats::ReadWeights(features_));
      *zone.mutable_features() = features.values();
    }
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session, client.AddZone(request), PrintRevision);
  }

  std::string deployment_;
  std::string id_;
  std::optional<absl::Duration> lifetime_;
  std::vector<double> box_;
  std::vector<double> corners_;
  std::string encounter_;
  bool keep_out_ = false;
  std::string features_;
};

class ListZones : public Command {
  void Declare(Flags& flags) override {
    flags.Add("DEPLOYMENT", &deployment_, "A deployment").Required();
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session, client.GetDeployment(DeploymentName(deployment_)), PrintDeployment);
  }

  std::string deployment_;
};

class DeleteZone : public Command {
  void Declare(Flags& flags) override {
    flags.Add("DEPLOYMENT", &deployment_, "A deployment").Required();
    flags.Add("ZONE", &id_, "As `ird zone list` names it").Required();
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session, client.DeleteZone(DeploymentName(deployment_), id_), PrintRevision);
  }

  std::string deployment_;
  std::string id_;
};

const Registration<AddZone> kAdd("zone add",
                                 "Keep robots out of an area, or tell them what is there");
const Registration<ListZones> kList("zone list", "List a deployment's zones");
const Registration<DeleteZone> kDelete("zone delete", "End a zone now");

}  // namespace
}  // namespace ird::cli
