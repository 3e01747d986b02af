// What `ird` tells a script about how it ended.
#pragma once

#include "absl/status/status.h"

namespace ird::cli {

enum ExitCode {
  kSuccess = 0,
  kFailure = 1,
  kBadInput = 2,
  kNotFound = 3,
  kRefused = 4,
  kUnavailable = 5,
  kDenied = 6,
};

inline constexpr char kExitCodeHelp[] =
    "Exit codes: 0 done, 1 failed, 2 bad arguments or file, 3 not found, 4 refused as things\n"
    "stand, 5 server absent, busy or too slow, 6 credentials refused.";

inline ExitCode ExitCodeOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk:
      return kSuccess;
    case absl::StatusCode::kInvalidArgument:
      return kBadInput;
    case absl::StatusCode::kNotFound:
      return kNotFound;
    case absl::StatusCode::kAborted:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
      return kRefused;
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kDeadlineExceeded:
    case absl::StatusCode::kResourceExhausted:
      return kUnavailable;
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return kDenied;
    default:
      return kFailure;
  }
}

}  // namespace ird::cli
