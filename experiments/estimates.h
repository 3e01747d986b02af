// Means with 95% confidence intervals, for runs that come in groups, such as one designer's maps.
#pragma once

#include <vector>

#include "client/pictures/pictures.h"

namespace ird::cli {

// Student's interval for the mean of independent `values` that cannot be negative. It has no width
// if there is only one.
pictures::Estimate EstimateMean(const std::vector<double>& values);

// For the share of runs in which something happened, from that share in each group. Runs of one
// group may be alike, so this is Wilson's interval on the number of independent runs that would
// vary as much as the groups do.
pictures::Estimate EstimateShare(const std::vector<double>& shares, int runs_per_group);

}  // namespace ird::cli
