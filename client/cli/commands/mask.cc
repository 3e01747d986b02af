// ird mask: writes a map's costs and its fence as a mask for Nav2's keep-out filter.
#include <algorithm>
#include <cmath>
#include <limits>

#include "client/cli/arguments/reward_flags.h"
#include "client/cli/arguments/world_argument.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "client/formats/ros_map.h"

namespace ird::cli {
namespace {

using formats::OccupancyMap;
using Cells = v1::RateCellsResponse;

// Nav2's keep-out filter turns a mask's 0 to 100 into costs of 0 to 254, and NavFn pays 50 + 0.8
// times the cost for a cell. So one level of the mask adds this share of the cheapest ground's
// rate.
constexpr double kRatePerLevel = 2.54 * 0.8 / 50;
constexpr int8_t kHighestLevel = 99;

bool IsFenced(char verdict) {
  return verdict == Cells::VERDICT_KEEP_OUT || verdict == Cells::VERDICT_UNFAMILIAR;
}

// Gives each passable cell a level from 0 to 99, by how far its rate exceeds the cheapest. All
// other cells are occupied.
OccupancyMap Levels(const Cells& cells) {
  float cheapest = std::numeric_limits<float>::max();
  for (int i = 0; i < cells.rates_size(); ++i) {
    if (cells.verdicts()[i] == Cells::VERDICT_UNSPECIFIED)
      cheapest = std::min(cheapest, cells.rates(i));
  }
  OccupancyMap mask{cells.width(), cells.height(), cells.frame()};
  for (int i = 0; i < cells.rates_size(); ++i) {
    const double level = std::min<double>(
        kHighestLevel, std::round((cells.rates(i) / cheapest - 1) / kRatePerLevel));
    mask.cells.push_back(cells.verdicts()[i] == Cells::VERDICT_UNSPECIFIED
                             ? static_cast<int8_t>(level)
                             : OccupancyMap::kOccupied);
  }
  return mask;
}

// Inflates the fence: marks a cell occupied if a disc of `radius` cells at its centre overlaps a
// keep-out or unfamiliar cell.
void InflateFence(const std::string& verdicts, double radius, OccupancyMap& mask) {
  const int reach = static_cast<int>(std::min<double>(std::ceil(radius), mask.height));
  for (int y = 0; y < mask.height; ++y) {
    const auto row = verdicts.begin() + int64_t{y} * mask.width;
    const auto end = row + mask.width;
    for (auto first = std::find_if(row, end, IsFenced); first != end;) {
      const auto last = std::find_if_not(first, end, IsFenced);
      for (int other = std::max(0, y - reach); other <= std::min(mask.height - 1, y + reach);
           ++other) {
        const double gap = std::max(0.0, std::abs(other - y) - 0.5);
        if (gap >= radius) continue;
        const auto side = static_cast<int64_t>(
            std::min<double>(std::ceil(std::sqrt(radius * radius - gap * gap) - 0.5), mask.width));
        const auto cells = mask.cells.begin() + int64_t{other} * mask.width;
        std::fill(cells + std::max<int64_t>(0, first - row - side),
                  cells + std::min<int64_t>(mask.width, last - row + side),
                  OccupancyMap::kOccupied);
      }
      first = std::find_if(last, end, IsFenced);
    }
  }
}

class Mask : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    flags.Add("--out FILE", &out_, "The mask's .yaml file; its .pgm image goes beside it")
        .Required();
    flags.Add("--radius R", &radius_,
              "The robot's, in metres. Nav2 does not widen a mask, so this does (default 0)");
    reward_.Declare(flags);
    risk_.Declare(flags, RiskFlags::Use::kRoute);
    flags.Examples(
        {"ird mask examples/site/site.yaml --posterior workshop --radius 0.3 --out keepout.yaml"});
  }

  absl::Status Run(Session& session) override {
    if (!formats::HasExtension(out_, ".yaml") && !formats::HasExtension(out_, ".yml")) {
      return Invalid("--out", Quoted(out_), " must end in .yaml");
    }
    if (radius_ < 0) return Invalid("--radius", "is ", radius_, ", and must not be negative");
    v1::RateCellsRequest request;
    IRD_RETURN_IF_ERROR(world_.Fill(request));
    IRD_RETURN_IF_ERROR(reward_.Fill(request));
    risk_.Fill(request);
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const Cells cells, world_.Locate(client.RateCells(request)));
    if (!cells.has_frame()) return Invalid(world_.typed(), "a mask needs a map with a frame");

    OccupancyMap mask = Levels(cells);
    InflateFence(cells.verdicts(), radius_ / cells.frame().resolution(), mask);
    IRD_RETURN_IF_ERROR(formats::WriteRosMap(out_, mask));
    if (session.json()) return PrintJson(cells.frame());
    Say("Wrote ", out_, ": it bars ",
        Count(std::ranges::count(cells.verdicts(), Cells::VERDICT_UNFAMILIAR), "unfamiliar cell"),
        " and ",
        Count(std::ranges::count(cells.verdicts(), Cells::VERDICT_KEEP_OUT), "keep-out cell"), ".");
    if (const int64_t capped = std::ranges::count(mask.cells, kHighestLevel); capped > 0) {
      Say("It holds no cost over 5 times the cheapest, which caps ", Count(capped, "cell"), ".");
    }
    return absl::OkStatus();
  }

  WorldArgument world_;
  RewardFlags reward_;
  RiskFlags risk_;
  std::string out_;
  double radius_ = 0;
};

const Registration<Mask> kMask("mask", "Write a map's costs and fence for Nav2's keep-out filter");

}  // namespace
}  // namespace ird::cli
