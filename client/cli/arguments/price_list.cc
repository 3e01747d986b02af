#include "client/cli/arguments/price_list.h"

#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace ird::cli {
namespace {

std::string Trimmed(absl::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

}  // namespace

absl::Status ReadPrices(const std::string& text, v1::AnswerRequest& answer) {
  for (const absl::string_view entry : absl::StrSplit(text, ',')) {
    const std::vector<std::string> sides = absl::StrSplit(entry, absl::MaxSplits('=', 1));
    if (sides.size() != 2 || Trimmed(sides[0]).empty() || Trimmed(sides[1]).empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "\"", entry, "\" is not a price: write gravel=dirt, gravel=2*dirt or gravel=-2"));
    }
    v1::Price& price = *answer.add_prices();
    price.set_feature(Trimmed(sides[0]));
    const size_t times = sides[1].find('*');
    double value = 1;
    if (!absl::SimpleAtod(sides[1].substr(0, times), &value)) {
      value = 1;
      price.set_times_feature(Trimmed(sides[1]));
    } else if (times != std::string::npos) {
      price.set_times_feature(Trimmed(sides[1].substr(times + 1)));
      if (price.times_feature().empty()) return Invalid(entry, "a feature must follow the *");
    }
    if (!std::isfinite(value)) return Invalid(entry, "a price must be finite");
    price.set_value(value);
  }
  return absl::OkStatus();
}

}  // namespace ird::cli
