#include "core/perception/patch.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// Allows for probabilities that were once half precision, or bytes.
constexpr float kRounding = 0.01;

template <typename T, typename IsBad>
absl::Status CheckArray(absl::Span<const T> values, int64_t size, absl::string_view field,
                        const IsBad& is_bad, absl::string_view rule) {
  if (!values.empty() && std::ssize(values) != size) {
    return Invalid(field, "has ", values.size(), " values, but the patch needs ", size);
  }
  const T* bad = std::ranges::find_if(values, is_bad);
  if (bad == values.end()) return absl::OkStatus();
  return Invalid(absl::StrCat(field, "[", bad - values.begin(), "]"), "is ", +*bad,
                 ", but must be ", rule);
}

}  // namespace

absl::Status Patch::Check() const {
  IRD_RETURN_IF_ERROR(CheckFrame(window.frame));
  IRD_RETURN_IF_ERROR(CheckRange(window.width, 1, kMostCells, "width"));
  IRD_RETURN_IF_ERROR(CheckRange(window.height, 1, kMostCells / window.width, "height"));
  if (obstacles.empty() && !has_ground()) {
    return Invalid("obstacles",
                   "is missing; a patch needs `obstacles`, `labels` or `probabilities`");
  }
  if (!labels.empty() && !probabilities.empty())
    return Invalid("labels", "cannot come with `probabilities`");
  if (has_ground() && (classes.empty() || classes.size() > kMaxFeatures)) {
    return Invalid("classes", "has ", classes.size(), " names; it must have from 1 to ",
                   kMaxFeatures);
  }
  absl::flat_hash_set<absl::string_view> named;
  for (const std::string& name : classes) {
    IRD_RETURN_IF_ERROR(CheckFeatureName(name, "classes"));
    if (!named.insert(name).second) return Invalid("classes", "\"", name, "\" is given twice");
  }
  const int64_t cells = int64_t{window.width} * window.height;
  IRD_RETURN_IF_ERROR(CheckArray(
      obstacles, cells, "obstacles", [](uint8_t value) { return value > 100 && value != kNotSeen; },
      "from 0 to 100, or -1"));
  IRD_RETURN_IF_ERROR(CheckArray(
      labels, cells, "labels",
      [&](uint8_t label) { return label >= classes.size() && label != kNotSeen; },
      "an index into `classes`, or -1"));
  return CheckArray(
      probabilities, cells * std::ssize(classes), "probabilities",
      [](float value) { return value < -kRounding || value > 1 + kRounding; }, "from 0 to 1");
}

}  // namespace ird
