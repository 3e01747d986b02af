// Deployments, their robots and their encounters, in words and on maps.
#pragma once

#include <string>
#include <vector>

#include "client/pictures/panel.h"
#include "ird/v1/answer.pb.h"

namespace ird::cli {

std::string Ago(const google::protobuf::Timestamp& time);  // As in "3 min ago".
// What a revision changed, or what it went back to.
std::string ChangeOf(const v1::Deployment& revision);

void PrintDeployment(const v1::Deployment& deployment);
void PrintRevision(const v1::Deployment& deployment);  // One line, after a change.
void PrintEncounters(const v1::ListEncountersResponse& list, const v1::Grid& grid);
void PrintRobots(const v1::ListRobotsResponse& list);
// What an answer makes familiar, and which trips it changes.
void PrintPreview(const v1::AnswerResponse& preview, const v1::Grid& grid);

// The areas to draw on a map: the deployment's unexpired zones, and `encounters`.
std::vector<pictures::Area> AreasOf(
    const v1::Deployment& deployment,
    const google::protobuf::RepeatedPtrField<v1::Encounter>& encounters = {});
// Two maps of the trips that an answer changes: without the answer, and with it.
std::vector<pictures::Panel> PreviewPanels(const v1::AnswerResponse& preview, const v1::Grid& grid);

}  // namespace ird::cli
