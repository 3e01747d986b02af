// How errors are worded and passed on.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace ird {

// A refusal of bad input, as "<field>: <value and rule>". Clients rely on that form to point at a
// line of the user's file.
template <typename... Words>
absl::Status Invalid(absl::string_view field, const Words&... words) {
  return absl::InvalidArgumentError(absl::StrCat(field, ": ", words...));
}

// Makes the field of such a refusal relative to the message that holds `parent`.
inline absl::Status Within(absl::string_view parent, absl::Status status) {
  if (!absl::IsInvalidArgument(status)) return status;
  return absl::InvalidArgumentError(absl::StrCat(parent, ".", status.message()));
}

template <typename T>
absl::StatusOr<T> Within(absl::string_view parent, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return Within(parent, result.status());
}

}  // namespace ird

#define IRD_RETURN_IF_ERROR(expression)                                              \
  do {                                                                               \
    if (absl::Status ird_status = (expression); !ird_status.ok()) return ird_status; \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `declaration` cannot be put in parentheses.
#define IRD_JOIN_TOKENS(a, b) a##b
#define IRD_RESULT_NAME(line) IRD_JOIN_TOKENS(ird_result_, line)
#define IRD_ASSIGN_OR_RETURN(declaration, ...)                                    \
  auto IRD_RESULT_NAME(__LINE__) = (__VA_ARGS__);                                 \
  if (!IRD_RESULT_NAME(__LINE__).ok()) return IRD_RESULT_NAME(__LINE__).status(); \
  declaration = *std::move(IRD_RESULT_NAME(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)
