// Builds encounters from the hazards that robots meet, merges them, and judges whether a posterior
// closes them.
#pragma once

#include <vector>

#include "core/risk/hazard.h"
#include "ird/v1/deployment.pb.h"
#include "ird/v1/fleet.pb.h"

namespace ird::server {

// An encounter with one visit, whose robot and trip are not yet set. `detour_length` is 0 for a
// robot that was stopped.
v1::Encounter Sighting(const Hazard& hazard, bool stopped, double detour_length);

// Merges `sighting` and all the known encounters with the same features at the same place into one,
// or adds it as a new encounter. If `known` is full, one is evicted first.
void MergeEncounter(const v1::Encounter& sighting, std::vector<v1::Encounter>& known);

// Gives `zone` the encounter's polygon. A zone with neither `keep_out` nor features also gets the
// features of the encounter's worst cell.
void FillZone(const v1::Encounter& encounter, v1::Zone& zone);

v1::Encounter::State StateUnder(const RewardModel& model, const v1::Encounter& encounter);

}  // namespace ird::server
