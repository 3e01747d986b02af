#include "client/cli/commands/price_list.h"

#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "client/cli/reward_flags.h"

namespace ird::cli {
namespace {

std::string Trimmed(absl::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

absl::StatusOr<double> ReadPrice(const v1::Weights& prices, const std::string& text) {
  double factor = 1;
  if (!prices.values().contains(text) && absl::SimpleAtod(text, &factor)) return factor;
  const size_t times = text.find('*');
  const bool scaled =
      times != std::string::npos && absl::SimpleAtod(text.substr(0, times), &factor);
  const std::string other = scaled ? Trimmed(text.substr(times + 1)) : text;
  if (!prices.values().contains(other)) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", other, "\" has no price in this world; those with one are: ",
                     prices.values().empty() ? "none" : FormatWeights(prices)));
  }
  return (scaled ? factor : 1) * prices.values().at(other);
}

}  // namespace

absl::StatusOr<v1::Weights> AddPrices(v1::Weights prices, const std::string& text) {
  for (const absl::string_view entry : absl::StrSplit(text, ',')) {
    const std::vector<std::string> sides = absl::StrSplit(entry, absl::MaxSplits('=', 1));
    if (sides.size() != 2 || Trimmed(sides[0]).empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "\"", entry, "\" is not a price: write gravel=dirt, gravel=2*dirt or gravel=-2"));
    }
    IRD_ASSIGN_OR_RETURN(const double price, ReadPrice(prices, Trimmed(sides[1])));
    if (!std::isfinite(price)) return Invalid(entry, "a price must be finite");
    (*prices.mutable_values())[Trimmed(sides[0])] = price;
  }
  return prices;
}

v1::Mdp AsSite(v1::Grid grid) {
  grid.clear_start();
  for (v1::Terrain& terrain : *grid.mutable_terrains()) {
    // A goal costs nothing, and every open cell of a site must cost something.
    if (terrain.goal()) terrain.set_blocked(true);
    terrain.set_goal(false);
  }
  v1::Mdp site;
  *site.mutable_grid() = std::move(grid);
  return site;
}

}  // namespace ird::cli
