// ird route: finds a route across a map, and prints, draws or exports it.
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/arguments/trip_flags.h"
#include "client/cli/arguments/world_argument.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

// Quotes `word` for a shell, if it needs quoting.
std::string ShellWord(const std::string& word) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_./", c); };
  if (std::ranges::all_of(word, plain)) return word;
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

std::string End(const v1::PlanRouteResponse& route) {
  v1::Place end;
  *end.mutable_cell() = *route.cells().rbegin();
  if (!route.poses().empty()) *end.mutable_pose() = *route.poses().rbegin();
  return Where(end);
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

std::string Obstacles(const v1::RouteExplanation::Detour& detour) {
  std::vector<std::string> names(detour.terrains().begin(), detour.terrains().end());
  if (detour.keep_out()) names.emplace_back("a keep-out zone");
  if (detour.one_way()) names.emplace_back("a one-way aisle");
  if (!detour.unfamiliar_reason().empty()) {
    names.push_back(absl::StrCat("unfamiliar ground (", detour.unfamiliar_reason(), ")"));
  }
  return Listed(names);
}

void PrintExplanation(const v1::RouteExplanation& explanation, bool metres) {
  const char* unit = metres ? " m" : " cells";
  std::vector<std::vector<std::string>> rows = {{"terrain", metres ? "metres" : "cells",
                                                 metres ? "cost per metre" : "cost per cell",
                                                 "cost"}};
  for (const auto& terrain : explanation.terrains()) {
    rows.push_back({terrain.name(), Number(terrain.length()),
                    Number(terrain.cost() / terrain.length()), Number(terrain.cost())});
  }
  Say("");
  PrintTable(rows);
  Say("");
  if (explanation.has_least_clearance()) {
    const auto& least = explanation.least_clearance();
    Say("Its least clearance is ", absl::StrFormat("%.2f", least.length()), unit, ", at ",
        Where(least), ".");
  }
  for (const auto& detour : explanation.detours()) {
    Paragraph("It goes round ", Obstacles(detour), " at ", Where(detour), ", which adds ",
              absl::StrFormat("%.2f", detour.extra_length()), unit, ".");
  }
  if (explanation.detours().empty()) Say("It goes round nothing but walls.");
}

void PrintRoute(const v1::PlanRouteResponse& route, const v1::Grid& grid) {
  // The reply's cost has lengths in cells.
  const double cell = grid.has_frame() ? grid.frame().resolution() : 1;
  const char* unit = grid.has_frame() ? " m" : " cells";
  Say("The route is ", Number(route.length()), unit, " long, at a cost of ",
      Number(route.cost() * cell),
      grid.has_frame() && route.length() > 0
          ? ": " + Number(route.cost() * cell / route.length()) + " per metre."
          : ".");
  if (route.escape_moves() > 0) {
    Say("It starts where it should not be, and is clear after ",
        Count(route.escape_moves(), "cell"), ".");
  }
  if (route.partial()) {
    Say("It stops at ", End(route), ", before unfamiliar ground: ", route.unfamiliar_reason(), ".");
  } else if (!route.unfamiliar_reason().empty()) {
    Say("It enters unfamiliar ground: ", route.unfamiliar_reason(), ".");
  }
  if (route.has_explanation()) PrintExplanation(route.explanation(), grid.has_frame());
}

class Route : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    trip_.Declare(flags, /*required=*/true);
    flags.Parse("--via X,Y...", "A place to pass through; several are taken in order",
                [this](const std::string& text) { return ParseValue(text, &via_.emplace_back()); });
    flags.Add("--goal-tolerance D", &goal_tolerance_,
              "If the goal cannot be reached, end within this distance of it");
    const Flag exact = flags.Add(
        "--exact", &exact_, "The cheapest way by the grid's moves, with no margin or smoothing");
    flags
        .Add("--margin M", &margin_,
             "Metres to keep from walls and the fence where there is room (default 0.6)")
        .Excludes(exact);
    flags.Add("--explain", &explain_, "Say what it crosses, and what it goes round");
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
    IRD_RETURN_IF_ERROR(world_.Fill(request));
    IRD_RETURN_IF_ERROR(reward_.Fill(request));
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, world_.Load(client));
    IRD_RETURN_IF_ERROR(trip_.Fill(request, mdp->grid().has_frame()));
    for (const std::vector<double>& place : via_) {
      IRD_RETURN_IF_ERROR(
          trip_.ReadPlace("--via", place, mdp->grid().has_frame(), *request.add_via()));
    }
    risk_.Fill(request);
    request.set_goal_tolerance(goal_tolerance_);
    request.set_exact(exact_);
    if (margin_) request.set_margin(*margin_);
    request.set_explain(explain_);
    request.set_allow_unfamiliar(allow_unfamiliar_);
    request.set_allow_partial(true);  // Even a refusal is drawn, as far as the fence.
    IRD_ASSIGN_OR_RETURN(const v1::PlanRouteResponse route,
                         world_.Locate(client.PlanRoute(request)));

    const pictures::Panel panel{world_.typed(),
                                &mdp->grid(),
                                {{route.partial() ? "the route, up to the fence" : "the route",
                                  {route.cells().begin(), route.cells().end()},
                                  {route.poses().begin(), route.poses().end()}}},
                                nullptr,
                                AreasOf(world_.deployment())};
    if (!picture_.empty()) IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture_, {panel}));
    if (route.partial() && !allow_partial_) return Refusal(route, request.reward().posterior());
    if (!csv_.empty()) IRD_RETURN_IF_ERROR(SaveWaypoints(csv_, route));
    if (session.json()) return PrintJson(route);
    std::cout << pictures::TerminalMaps({panel}, session.terminal()) << '\n';
    PrintRoute(route, mdp->grid());
    return absl::OkStatus();
  }

  absl::Status Refusal(const v1::PlanRouteResponse& route, const std::string& posterior) const {
    const std::string refusal =
        absl::StrCat("every way to the goal enters unfamiliar ground just past ", End(route), ": ",
                     route.unfamiliar_reason(), ".\nSay what it costs with\n  ird ask ");
    if (world_.is_deployment()) {
      return absl::FailedPreconditionError(
          absl::StrCat(refusal, "--deployment ", ShellWord(world_.typed()),
                       "\nor pass --allow-partial to stop before it."));
    }
    const formats::WorldOptions& options = world_.options();
    std::string world =
        absl::StrCat(ShellWord(world_.typed()), options.allow_unknown ? " --allow-unknown" : "",
                     options.keep_yaw ? " --keep-yaw" : "");
    for (const std::string& layer : options.without)
      absl::StrAppend(&world, " --without=", ShellWord(layer));
    return absl::FailedPreconditionError(absl::StrCat(
        refusal, world, " --posterior ", ShortName(posterior), " ", trip_.Typed(),
        "\nor pass --allow-partial to stop before it, or --allow-unfamiliar to cross it."));
  }

  WorldArgument world_;
  TripFlags trip_;
  RewardFlags reward_;
  RiskFlags risk_;
  std::vector<std::vector<double>> via_;
  double goal_tolerance_ = 0;
  std::optional<double> margin_;
  bool exact_ = false;
  bool explain_ = false;
  bool allow_partial_ = false;
  bool allow_unfamiliar_ = false;
  std::string csv_;
  std::string picture_;
};

const Registration<Route> kRoute("route",
                                 "Find the cheapest way across a map, off unfamiliar ground");

}  // namespace
}  // namespace ird::cli
