#include "client/cli/commands/price_list.h"

#include <algorithm>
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

struct Price {
  double value = 0;
  std::string by;  // The feature that it is a multiple of, if any.
};

absl::StatusOr<Price> ReadPrice(const v1::Weights& prices, const std::string& text) {
  double factor = 1;
  if (!prices.values().contains(text) && absl::SimpleAtod(text, &factor)) return Price{factor};
  const size_t times = text.find('*');
  const bool scaled =
      times != std::string::npos && absl::SimpleAtod(text.substr(0, times), &factor);
  const std::string other = scaled ? Trimmed(text.substr(times + 1)) : text;
  if (!prices.values().contains(other)) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", other, "\" has no price; those with one are: ",
                     prices.values().empty() ? "none" : FormatWeights(prices)));
  }
  return Price{(scaled ? factor : 1) * prices.values().at(other), other};
}

}  // namespace

absl::StatusOr<v1::Weights> ReadPrices(v1::Weights known, const v1::Grid& grid,
                                       const std::string& text) {
  v1::Weights list;
  for (const absl::string_view entry : absl::StrSplit(text, ',')) {
    const std::vector<std::string> sides = absl::StrSplit(entry, absl::MaxSplits('=', 1));
    if (sides.size() != 2 || Trimmed(sides[0]).empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "\"", entry, "\" is not a price: write gravel=dirt, gravel=2*dirt or gravel=-2"));
    }
    IRD_ASSIGN_OR_RETURN(const Price price, ReadPrice(known, Trimmed(sides[1])));
    if (!std::isfinite(price.value)) return Invalid(entry, "a price must be finite");
    // Naming a layer would make familiar all that this map has of it.
    if (!price.by.empty() && std::ranges::count(grid.layers(), price.by, &v1::Feature::name) == 0) {
      (*list.mutable_values())[price.by] = known.values().at(price.by);
    }
    for (v1::Weights* prices : {&known, &list})
      (*prices->mutable_values())[Trimmed(sides[0])] = price.value;
  }
  return list;
}

}  // namespace ird::cli
