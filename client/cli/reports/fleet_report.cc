#include "client/cli/reports/fleet_report.h"

#include <algorithm>
#include <set>

#include "absl/time/clock.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "google/protobuf/text_format.h"

namespace ird::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

int64_t SecondsUntil(const google::protobuf::Timestamp& time) {
  return time.seconds() - absl::ToUnixSeconds(absl::Now());
}

std::string Roughly(int64_t seconds) {
  if (seconds < 120) return absl::StrCat(std::max<int64_t>(seconds, 0), " s");
  if (seconds < 7200) return absl::StrCat((seconds + 30) / 60, " min");
  return seconds < 172'800 ? absl::StrCat(seconds / 3600, " h")
                           : absl::StrCat(seconds / 86'400, " days");
}

bool HasExpired(const v1::Zone& zone) {
  return zone.has_expire_time() && SecondsUntil(zone.expire_time()) < 0;
}

// The polygon's bounding box, as "MIN_X,MIN_Y,MAX_X,MAX_Y".
std::string BoxOf(const google::protobuf::RepeatedPtrField<v1::Pose>& polygon) {
  if (polygon.empty()) return "-";
  const auto [left, right] = std::ranges::minmax(polygon, {}, &v1::Pose::x);
  const auto [bottom, top] = std::ranges::minmax(polygon, {}, &v1::Pose::y);
  const auto tidy = [](double value) { return Exact(std::round(100 * value) / 100 + 0.0); };
  return absl::StrCat(tidy(left.x()), ",", tidy(bottom.y()), ",", tidy(right.x()), ",",
                      tidy(top.y()));
}

std::string EffectOf(const v1::Zone& zone) {
  v1::Weights features;
  *features.mutable_values() = zone.features();
  return absl::StrCat(zone.keep_out() ? "keep out" : "",
                      zone.keep_out() && !zone.features().empty() ? ", " : "",
                      FormatWeights(features));
}

std::string SettingsOf(const google::protobuf::Message& message) {
  std::string text;
  google::protobuf::TextFormat::PrintToString(message, &text);
  return absl::StrJoin(absl::StrSplit(text, '\n', absl::SkipEmpty()), ", ");
}

std::string LengthOf(double length, const v1::Grid& grid) {
  return absl::StrFormat("%.1f%s", length, grid.has_frame() ? " m" : " cells");
}

std::string OutcomeOf(const v1::PlanRouteResponse& route, const v1::Grid& grid) {
  return route.partial() ? "stopped by " + Listed(route.unfamiliar_features())
                         : LengthOf(route.length(), grid);
}

std::string WhereIs(bool has_pose, const v1::Pose& pose, const v1::Cell& cell) {
  v1::Place place;
  *place.mutable_cell() = cell;
  if (has_pose) *place.mutable_pose() = pose;
  return Where(place);
}

}  // namespace

std::string Ago(const google::protobuf::Timestamp& time) {
  return Roughly(-SecondsUntil(time)) + " ago";
}

std::string ChangeOf(const v1::Deployment& revision) {
  if (revision.restored_revision() == 0) return revision.change();
  return absl::StrCat("back to revision ", revision.restored_revision(),
                      revision.change().empty() ? "" : ": ", revision.change());
}

void PrintDeployment(const v1::Deployment& deployment) {
  Paragraph(ShortName(deployment.name()), " is the world ", ShortName(deployment.mdp()),
            " under the posterior ", ShortName(deployment.posterior()), ". This is revision ",
            deployment.revision(), ", made ", Ago(deployment.update_time()), " by ",
            deployment.caller(), "; its etag is ", deployment.etag(), ".");
  if (deployment.risk().ByteSizeLong() > 0) Paragraph("Risk: ", SettingsOf(deployment.risk()), ".");
  if (deployment.perception().ByteSizeLong() > 0)
    Paragraph("Perception: ", SettingsOf(deployment.perception()), ".");
  Rows rows = {{"zone", "within", "is", "ends in"}};
  for (const v1::Zone& zone : deployment.zones()) {
    if (HasExpired(zone)) continue;
    rows.push_back({zone.id(), BoxOf(zone.polygon()), EffectOf(zone),
                    zone.has_expire_time() ? Roughly(SecondsUntil(zone.expire_time())) : "-"});
  }
  if (rows.size() == 1) return;
  Say("");
  PrintTable(rows);
}

void PrintRevision(const v1::Deployment& deployment) {
  Paragraph(ShortName(deployment.name()), " is at revision ", deployment.revision(), ": ",
            ChangeOf(deployment), ".");
}

void PrintEncounters(const v1::ListEncountersResponse& list, const v1::Grid& grid) {
  if (list.encounters().empty()) return Say("No encounter waits for an answer.");
  Rows rows = {{"encounter", "state", "what", "within", "last", "stops", "detours", "robots"}};
  for (const v1::Encounter& encounter : list.encounters()) {
    std::set<std::string> robots;
    for (const v1::Encounter::Visit& visit : encounter.visits()) robots.insert(visit.robot());
    rows.push_back(
        {encounter.id(),
         encounter.state() == v1::Encounter::STATE_OPEN     ? "open"
         : encounter.state() == v1::Encounter::STATE_CLOSED ? "closed"
                                                            : "forbidden",
         encounter.reason() + (encounter.sensed() ? ", sensed" : ""), BoxOf(encounter.polygon()),
         Ago(encounter.last_time()), absl::StrCat(encounter.stop_count()),
         encounter.detour_count() == 0 ? "0"
                                       : absl::StrCat(encounter.detour_count(), ", adding ",
                                                      LengthOf(encounter.detour_length(), grid)),
         robots.size() <= 2 ? Listed(std::vector(robots.begin(), robots.end()))
                            : absl::StrCat(*robots.begin(), " and ", robots.size() - 1, " more")});
  }
  PrintTable(rows);
}

void PrintRobots(const v1::ListRobotsResponse& list) {
  if (list.robots().empty()) return Say("No robot has a stream open.");
  Rows rows = {{"robot", "at", "heard", "revision", "doing"}};
  for (const v1::RobotStatus& robot : list.robots()) {
    rows.push_back({robot.robot(),
                    robot.has_cell()    ? Where(robot)
                    : robot.has_state() ? absl::StrCat("state ", robot.state())
                                        : "-",
                    Ago(robot.update_time()), absl::StrCat(robot.revision()),
                    robot.has_stop() ? "stopped: " + robot.stop().message() : "moving"});
  }
  PrintTable(rows);
}

void PrintPreview(const v1::AnswerResponse& preview, const v1::Grid& grid) {
  if (preview.has_price_list())
    Paragraph("Prices: ", FormatWeights(preview.price_list().weights()), ".");
  PrintUnmapped(preview.price_list());
  Paragraph("Becomes familiar: ",
            preview.newly_familiar_features().empty() ? "nothing"
                                                      : Listed(preview.newly_familiar_features()),
            ".");
  if (!preview.newly_unfamiliar_features().empty())
    Paragraph("Becomes unfamiliar: ", Listed(preview.newly_unfamiliar_features()), ".");
  Paragraph("It closes ", Count(preview.closed_encounters_size(), "encounter"), ", and changes ",
            preview.trip_changes_size(), " of ", Count(preview.trip_count(), "recent trip"), ".");
  if (preview.trip_changes().empty()) return;
  Rows rows = {{"from", "to", "now", "with this answer"}};
  for (const v1::TripChange& change : preview.trip_changes()) {
    const v1::PlanRouteRequest& trip = change.request();
    rows.push_back({WhereIs(trip.has_start_pose(), trip.start_pose(), trip.start()),
                    WhereIs(trip.has_goal_pose(), trip.goal_pose(), trip.goal()),
                    OutcomeOf(change.before(), grid), OutcomeOf(change.after(), grid)});
  }
  Say("");
  PrintTable(rows);
}

std::vector<pictures::Area> AreasOf(
    const v1::Deployment& deployment,
    const google::protobuf::RepeatedPtrField<v1::Encounter>& encounters) {
  std::vector<pictures::Area> areas;
  for (const v1::Zone& zone : deployment.zones()) {
    if (!HasExpired(zone))
      areas.push_back(
          {zone.id() + ": " + EffectOf(zone), {zone.polygon().begin(), zone.polygon().end()}});
  }
  for (const v1::Encounter& encounter : encounters) {
    if (!encounter.polygon().empty())
      areas.push_back(
          {encounter.reason(), {encounter.polygon().begin(), encounter.polygon().end()}, true});
  }
  return areas;
}

std::vector<pictures::Panel> PreviewPanels(const v1::AnswerResponse& preview,
                                           const v1::Grid& grid) {
  std::vector<pictures::Panel> panels;
  for (const bool after : {false, true}) {
    pictures::Panel& panel =
        panels.emplace_back(pictures::Panel{after ? "With this answer" : "Now", &grid});
    panel.areas = AreasOf(preview.deployment(), preview.closed_encounters());
    for (const v1::TripChange& change : preview.trip_changes()) {
      const v1::PlanRouteResponse& route = after ? change.after() : change.before();
      panel.paths.push_back({route.partial() ? "a trip, up to the fence" : "a trip",
                             {route.cells().begin(), route.cells().end()},
                             {route.poses().begin(), route.poses().end()}});
    }
  }
  return panels;
}

}  // namespace ird::cli
