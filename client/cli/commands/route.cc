// ird route.
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/cli/command.h"
#include "client/cli/names.h"
#include "client/cli/output.h"
#include "client/cli/reward_flags.h"
#include "client/cli/trip_flags.h"
#include "client/cli/world_argument.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

// As one word of a shell command.
std::string Quoted(const std::string& word) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_./", c); };
  if (std::ranges::all_of(word, plain)) return word;
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

std::string End(const v1::PlanRouteResponse& route) {
  if (!route.poses().empty()) {
    return absl::StrFormat("(%.2f m, %.2f m)", route.poses().rbegin()->x(),
                           route.poses().rbegin()->y());
  }
  return absl::StrFormat("cell (%d, %d)", route.cells().rbegin()->x(), route.cells().rbegin()->y());
}

absl::Status SaveWaypoints(const std::string& file, const v1::PlanRouteResponse& route) {
  CsvFile csv(file);
  std::vector<std::string> row = {"column", "row"};
  if (!route.poses().empty()) row.insert(row.end(), {"x", "y", "yaw"});
  csv.Write(row);
  for (int i = 0; i < route.cells_size(); ++i) {
    row = {absl::StrCat(route.cells(i).x()), absl::StrCat(route.cells(i).y())};
    if (!route.poses().empty()) {
      const v1::Pose& pose = route.poses(i);
      row.insert(row.end(), {Exact(pose.x()), Exact(pose.y()), Exact(pose.yaw())});
    }
    csv.Write(row);
  }
  return csv.Close();
}

void PrintRoute(const v1::PlanRouteResponse& route) {
  Say(Count(route.cells_size() - 1, "move"), ", ", Number(route.length()),
      route.poses().empty() ? " cells" : " m", " long, at a cost of ", Number(route.cost()), ".");
  if (route.escape_moves() > 0) {
    Say("It starts where it should not be, and is clear after ",
        Count(route.escape_moves(), "move"), ".");
  }
  if (route.partial()) {
    Say("It stops at ", End(route), ", before unfamiliar ground: ", route.unfamiliar_reason(), ".");
  } else if (!route.unfamiliar_reason().empty()) {
    Say("It enters unfamiliar ground: ", route.unfamiliar_reason(), ".");
  }
}

class Route : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    trip_.Declare(flags, /*required=*/true);
    const Flag partial =
        flags.Add("--allow-partial", &allow_partial_, "Go as far as the ground is familiar");
    flags.Add("--allow-unfamiliar", &allow_unfamiliar_, "Cross unfamiliar ground where it must")
        .Excludes(partial);
    flags.Add("--csv FILE", &csv_, "Write the waypoints");
    AddPictureFlag(flags, "--picture", &picture_, "Draw the route on the map");
    reward_.Declare(flags);
    risk_.Declare(flags, RiskFlags::Use::kRoute);
    flags.Examples(
        {"ird route examples/site/site.yaml --posterior workshop --from 2,2 --to 22,12 --radius "
         "0.3",
         "ird route depot.yaml --weights free=-1 --from 1.5,2 --to 24,11 --picture route.png"});
  }

  absl::Status Run(Session& session) override {
    v1::PlanRouteRequest request;
    IRD_ASSIGN_OR_RETURN(*request.mutable_reward(), reward_.Read());
    IRD_RETURN_IF_ERROR(world_.Fill(request));
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, world_.Load(client));
    IRD_RETURN_IF_ERROR(trip_.Fill(request, mdp->grid().has_frame()));
    risk_.Fill(request);
    request.set_allow_unfamiliar(allow_unfamiliar_);
    request.set_allow_partial(true);  // Even a refusal is drawn, as far as the fence.
    IRD_ASSIGN_OR_RETURN(const v1::PlanRouteResponse route,
                         world_.Locate(client.PlanRoute(request)));

    const pictures::Panel panel{world_.typed(),
                                &mdp->grid(),
                                {{route.partial() ? "the route, up to the fence" : "the route",
                                  {route.cells().begin(), route.cells().end()}}}};
    if (!picture_.empty()) IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture_, {panel}));
    if (route.partial() && !allow_partial_) return Refusal(route, request.reward().posterior());
    if (!csv_.empty()) IRD_RETURN_IF_ERROR(SaveWaypoints(csv_, route));
    if (session.json()) return PrintJson(route);
    std::cout << pictures::TerminalMaps({panel}, session.terminal()) << '\n';
    PrintRoute(route);
    return absl::OkStatus();
  }

  absl::Status Refusal(const v1::PlanRouteResponse& route, const std::string& posterior) const {
    return absl::FailedPreconditionError(absl::StrCat(
        "every way to the goal enters unfamiliar ground just past ", End(route), ": ",
        route.unfamiliar_reason(), ".\nSay what it costs with\n  ird ask ", Quoted(world_.typed()),
        " --posterior ", ShortName(posterior), " ", trip_.Typed(),
        "\nor pass --allow-partial to stop before it, or --allow-unfamiliar to cross it."));
  }

  WorldArgument world_;
  TripFlags trip_;
  RewardFlags reward_;
  RiskFlags risk_;
  bool allow_partial_ = false;
  bool allow_unfamiliar_ = false;
  std::string csv_;
  std::string picture_;
};

const Registration<Route> kRoute("route",
                                 "Find the cheapest way across a map, off unfamiliar ground");

}  // namespace
}  // namespace ird::cli
