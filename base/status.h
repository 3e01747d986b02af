// Builds absl::Status errors in the project's conventions, and passes them up the stack.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace ird {

// The machine-readable parts of an error are payloads under these keys. The server sends them as
// the fields of ird.v1.Error, whose comments list the reasons.
inline constexpr char kReasonKey[] = "ird/reason";
inline constexpr char kFieldKey[] = "ird/field";
inline constexpr char kFeaturesKey[] = "ird/features";
inline constexpr char kRetryKey[] = "ird/retry";  // In milliseconds.
inline constexpr char kErrorKey[] = "type.googleapis.com/ird.v1.Error";

inline absl::Status With(absl::Status status, absl::string_view key, absl::string_view value) {
  status.SetPayload(key, absl::Cord(value));
  return status;
}

// Returns "" if `status` has no payload under `key`.
inline std::string PayloadOf(const absl::Status& status, absl::string_view key) {
  return std::string(status.GetPayload(key).value_or(absl::Cord()));
}

// Attaches a reason, such as "NO_WAY", and the names of any features to blame.
inline absl::Status Because(absl::string_view reason, absl::Status status,
                            const std::vector<std::string>& features = {}) {
  if (!features.empty()) status = With(status, kFeaturesKey, absl::StrJoin(features, "\n"));
  return With(std::move(status), kReasonKey, reason);
}

inline std::vector<std::string> FeaturesOf(const absl::Status& status) {
  return absl::StrSplit(PayloadOf(status, kFeaturesKey), '\n', absl::SkipEmpty());
}

// Replaces the message, and keeps the code and the payloads.
template <typename... Words>
absl::Status Reword(const absl::Status& status, const Words&... words) {
  absl::Status reworded(status.code(), absl::StrCat(words...));
  status.ForEachPayload(
      [&](absl::string_view key, const absl::Cord& value) { reworded.SetPayload(key, value); });
  return reworded;
}

// An INVALID_ARGUMENT error, worded "<field>: <value and rule>".
template <typename... Words>
absl::Status Invalid(absl::string_view field, const Words&... words) {
  return With(absl::InvalidArgumentError(absl::StrCat(field, ": ", words...)), kFieldKey, field);
}

// Prefixes the field path of an INVALID_ARGUMENT error with "<parent>.". Other statuses are
// returned unchanged.
inline absl::Status Within(absl::string_view parent, absl::Status status) {
  if (!absl::IsInvalidArgument(status)) return status;
  return With(Reword(status, parent, ".", status.message()), kFieldKey,
              absl::StrCat(parent, ".", PayloadOf(status, kFieldKey)));
}

// A RESOURCE_EXHAUSTED error that tells the client to retry shortly.
template <typename... Words>
absl::Status Busy(const Words&... words) {
  return With(Because("BUSY", absl::ResourceExhaustedError(absl::StrCat(words...))), kRetryKey,
              "50");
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
