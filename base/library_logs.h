// Turns off Protobuf's own logging. Whatever it would log is also returned as an error.
#pragma once

#include <mutex>

#include "google/protobuf/stubs/common.h"

#if GOOGLE_PROTOBUF_VERSION >= 4022000  // Protobuf 22 and later log through Abseil.
#define IRD_LIBRARIES_LOG_THROUGH_ABSEIL
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#else
#include "google/protobuf/stubs/logging.h"
#endif

namespace ird {

inline void SilenceLibraries() {
#ifdef IRD_LIBRARIES_LOG_THROUGH_ABSEIL
  static std::once_flag initialized;
  std::call_once(initialized, absl::InitializeLog);
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
#else
  google::protobuf::SetLogHandler(nullptr);
#endif
}

}  // namespace ird
