#include "core/mdp/checks.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

bool IsNumber(double value) { return std::abs(value) <= kMaxMagnitude; }

std::string Abridge(absl::Span<const std::string> names) {
  constexpr size_t kShown = 12;
  if (names.empty()) return "none";
  return absl::StrCat(absl::StrJoin(names.subspan(0, kShown), ", "),
                      names.size() > kShown ? ", ..." : "");
}

// Whether the names, ignoring case, are equal or differ by one letter added, dropped, changed or
// swapped with the next. Short names and names that differ by a digit do not count, since those are
// often alike on purpose.
bool OneTypoApart(const std::string& one, const std::string& other) {
  const std::string lower_one = absl::AsciiStrToLower(one),
                    lower_other = absl::AsciiStrToLower(other);
  absl::string_view a = lower_one, b = lower_other;
  if (a == b) return true;
  if (std::max(a.size(), b.size()) < 4) return false;
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  if (std::ranges::any_of(absl::StrCat(a, b), absl::ascii_isdigit)) return false;
  const bool swapped = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  return swapped || std::max(a.size(), b.size()) == 1;
}

}  // namespace

absl::Status CheckNumber(double value, absl::string_view field) {
  if (IsNumber(value)) return absl::OkStatus();
  return Invalid(field, value, " is not a finite number of magnitude at most ", kMaxMagnitude);
}

absl::Status CheckNumbers(absl::Span<const double> values, absl::string_view field, Gaps gaps) {
  const auto* bad = std::ranges::find_if_not(values, [&](double value) {
    return IsNumber(value) || (gaps == Gaps::kAllowed && std::isnan(value));
  });
  if (bad == values.end()) return absl::OkStatus();
  return CheckNumber(*bad, absl::StrCat(field, "[", bad - values.begin(), "]"));
}

absl::Status CheckPositive(double value, absl::string_view field) {
  IRD_RETURN_IF_ERROR(CheckNumber(value, field));
  if (value >= 1 / kMaxMagnitude) return absl::OkStatus();
  return Invalid(field, value, " must be positive, and at least ", 1 / kMaxMagnitude);
}

absl::Status CheckFraction(double value, absl::string_view field) {
  if (value >= 0 && value <= 1) return absl::OkStatus();
  return Invalid(field, value, " is not between 0 and 1");
}

absl::Status CheckRange(int64_t value, int64_t least, int64_t most, absl::string_view field) {
  if (value >= least && value <= most) return absl::OkStatus();
  return Invalid(field, value, " is not between ", least, " and ", most);
}

absl::Status CheckFrame(const MapFrame& frame) {
  IRD_RETURN_IF_ERROR(CheckPositive(frame.resolution, "frame.resolution"));
  IRD_RETURN_IF_ERROR(CheckNumber(frame.x, "frame.origin.x"));
  IRD_RETURN_IF_ERROR(CheckNumber(frame.y, "frame.origin.y"));
  return CheckNumber(frame.yaw, "frame.origin.yaw");
}

absl::Status CheckFeatureName(absl::string_view name, absl::string_view field) {
  if (!name.empty() && name.size() <= kMaxNameLength &&
      std::ranges::none_of(name, absl::ascii_iscntrl)) {
    return absl::OkStatus();
  }
  return Invalid(field, Quoted(name), " is not a feature name, which has 1 to ", kMaxNameLength,
                 " bytes and no control characters");
}

absl::Status CheckNamedValues(const NamedValues& values, absl::string_view field) {
  for (const auto& [name, value] : values) {
    IRD_RETURN_IF_ERROR(CheckFeatureName(name, field));
    if (!IsNumber(value)) return CheckNumber(value, absl::StrCat(field, "[\"", name, "\"]"));
  }
  return absl::OkStatus();
}

absl::StatusOr<Vector> AlignByName(const NamedValues& values, const std::vector<std::string>& names,
                                   absl::string_view field) {
  IRD_RETURN_IF_ERROR(CheckNamedValues(values, field));
  Vector aligned = Vector::Zero(names.size());
  size_t matched = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    if (const auto found = values.find(names[i]); found != values.end()) {
      aligned[i] = found->second;
      ++matched;
    }
  }
  if (matched == values.size()) return aligned;
  const auto stray = std::ranges::find_if(values, [&](const auto& entry) {
    return std::ranges::find(names, entry.first) == names.end();
  });
  return Invalid(field, "\"", stray->first, "\" is not a feature of this world, which has ",
                 Abridge(names));
}

absl::Status CheckNoTypo(const std::string& name, const std::vector<std::string>& names,
                         absl::string_view field) {
  if (std::ranges::count(names, name) > 0) return absl::OkStatus();
  for (const std::string& other : names) {
    if (!OneTypoApart(name, other)) continue;
    return Invalid(field, "\"", name, "\" is not a feature of this world, which has \"", other,
                   "\"; if it is another, give it a name less like that one");
  }
  return absl::OkStatus();
}

absl::Status CheckColumns(absl::Span<const FeatureColumn> columns, int states, int actions,
                          absl::string_view field, Gaps gaps) {
  if (columns.size() > kMaxFeatures) {
    return Invalid(field, columns.size(), " features are over the limit of ", kMaxFeatures);
  }
  absl::flat_hash_set<absl::string_view> names;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string path = absl::StrCat(field, "[", i, "]");
    IRD_RETURN_IF_ERROR(CheckFeatureName(columns[i].name, path + ".name"));
    if (!names.insert(columns[i].name).second) {
      return Invalid(path + ".name", "\"", columns[i].name, "\" is given twice");
    }
    IRD_RETURN_IF_ERROR(CheckTable(columns[i].values, states, actions, path + ".values", gaps));
  }
  return absl::OkStatus();
}

absl::Status CheckTable(absl::Span<const double> values, int states, int actions,
                        absl::string_view field, Gaps gaps) {
  const size_t pairs = static_cast<size_t>(states) * actions;
  if (values.size() != static_cast<size_t>(states) && values.size() != pairs) {
    return Invalid(field, "there are ", values.size(), " values, but there must be one per state (",
                   states, ")",
                   actions > 1 ? absl::StrCat(" or per state and action (", pairs, ")") : "");
  }
  return CheckNumbers(values, field, gaps);
}

}  // namespace ird
