// Worlds, between messages and the core.
#pragma once

#include "absl/status/statusor.h"
#include "core/mdp/world.h"
#include "ird/v1/mdp.pb.h"

namespace ird::server {

// Refusals name fields of the message.
absl::StatusOr<World> ToWorld(const v1::Mdp& message, const Context& context);

MapFrame ToFrame(const v1::MapFrame& message);
void WriteFrame(const MapFrame& frame, v1::MapFrame& message);

void WriteSummary(const World& world, v1::MdpSummary& summary);

inline Cell ToCell(const v1::Cell& cell) { return {cell.x(), cell.y()}; }

}  // namespace ird::server
