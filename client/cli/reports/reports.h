// Prints the server's replies as text, where several commands print the same reply.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/plan.pb.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// Formats the place in any message with a `cell` and a `pose`: in metres if the pose is set.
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
// Names the features that have a price but are on no cell of the map, if there are any.
void PrintUnmapped(const v1::ProxyReward& proxy);
// Whether the samples were imported rather than drawn by the server.
bool HasSuppliedSamples(const v1::Posterior& posterior);
// Prints the posterior's proxy rewards, its weights' intervals and its convergence diagnostics.
void PrintPosterior(const v1::Posterior& posterior);
// Prints only the table of intervals, between blank lines.
void PrintWeights(const v1::Posterior& posterior);
void PrintFence(const v1::FenceReport& fence);
// Whether the plan arrives, what it collects, and what held it back.
void PrintPlan(const v1::PlanResponse& plan);
void PrintScore(const v1::ScorePolicyResponse& score);
void PrintExplanation(const v1::Explanation& explanation);

}  // namespace ird::cli
