// The server's replies in words, for the commands that share them.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/plan.pb.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// For any message with a `cell`, and a `pose` where the map has a frame.
template <typename Located>
std::string Where(const Located& place) {
  if (place.has_pose())
    return absl::StrFormat("(%.2f m, %.2f m)", place.pose().x(), place.pose().y());
  return absl::StrFormat("cell (%d, %d)", place.cell().x(), place.cell().y());
}

// Such as "grid of 12 x 8 cells".
std::string Kind(const v1::MdpSummary& summary);
std::vector<std::string> ProxiesOf(const v1::Posterior& posterior);

void PrintMdp(const v1::Mdp& mdp);
bool IsPriceList(const v1::ProxyReward& proxy);
void PrintProxy(const v1::ProxyReward& proxy);
void PrintUnmapped(const v1::ProxyReward& proxy);
bool HasSuppliedSamples(const v1::Posterior& posterior);
// What it rests on, whether it converged, and a table of the weights' intervals.
void PrintPosterior(const v1::Posterior& posterior);
// The table alone, between blank lines.
void PrintWeights(const v1::Posterior& posterior);
void PrintFence(const v1::FenceReport& fence);
// Whether the plan arrives, what it collects, and what held it back.
void PrintPlan(const v1::PlanResponse& plan);
void PrintScore(const v1::ScorePolicyResponse& score);
void PrintExplanation(const v1::Explanation& explanation);

}  // namespace ird::cli
