// ird encounters, and ird robots.
#include <iostream>

#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/shell/names.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

class Encounters : public Command {
  void Declare(Flags& flags) override {
    flags.Add("DEPLOYMENT", &deployment_, "A deployment").Required();
    flags.Add("--all", &all_, "Also those that an answer has closed");
    flags.Add("--map", &map_, "Show them on the map, in the terminal");
    AddPictureFlag(flags, "--picture", &picture_, "Draw them on the map");
    flags.Examples({"ird encounters hall --picture encounters.png"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const auto list, client.ListEncounters(DeploymentName(deployment_), all_));
    IRD_ASSIGN_OR_RETURN(const v1::Deployment deployment,
                         client.GetDeployment(DeploymentName(deployment_)));
    IRD_ASSIGN_OR_RETURN(const v1::Mdp world, client.GetMdp(deployment.mdp()));
    if (!world.has_grid() && (map_ || !picture_.empty()))
      return Invalid(map_ ? "--map" : "--picture", "only a grid can be drawn");
    const pictures::Panel panel{.title = deployment_,
                                .grid = &world.grid(),
                                .areas = AreasOf(deployment, list.encounters())};
    if (!picture_.empty()) IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture_, {panel}));
    if (session.json()) return PrintJson(list);
    if (map_) std::cout << pictures::TerminalMaps({panel}, session.terminal()) << '\n';
    PrintEncounters(list, world.grid());
    return absl::OkStatus();
  }

  std::string deployment_;
  bool all_ = false;
  bool map_ = false;
  std::string picture_;
};

class Robots : public Command {
  void Declare(Flags& flags) override {
    flags.Add("DEPLOYMENT", &deployment_, "A deployment").Required();
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    return PrintReply(session, client.ListRobots(DeploymentName(deployment_)), PrintRobots);
  }

  std::string deployment_;
};

const Registration<Encounters> kEncounters(
    "encounters", "List the unfamiliar ground that has stopped or diverted a fleet");
const Registration<Robots> kRobots(
    "robots", "List a deployment's robots, where they are, and why any has stopped");

}  // namespace
}  // namespace ird::cli
