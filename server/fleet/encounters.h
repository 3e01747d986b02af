// Encounters: made from what one robot met, merged, and judged under a posterior.
#pragma once

#include <vector>

#include "core/risk/hazard.h"
#include "ird/v1/deployment.pb.h"
#include "ird/v1/fleet.pb.h"

namespace ird::server {

// With one visit, which names no robot yet. `detour_length` is 0 for a robot that was stopped.
v1::Encounter Sighting(const Hazard& hazard, bool stopped, double detour_length);

// Adds a sighting to the encounters that it touches, which become one, or else as a new one. When
// there are too many, the robot that alone reported most of them loses its oldest.
void MergeEncounter(const v1::Encounter& sighting, std::vector<v1::Encounter>& known);

// Gives `zone` its polygon and, unless the zone has an effect, the features of its worst cell.
void FillZone(const v1::Encounter& encounter, v1::Zone& zone);

v1::Encounter::State StateUnder(const RewardModel& model, const v1::Encounter& encounter);

}  // namespace ird::server
