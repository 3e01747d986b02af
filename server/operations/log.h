// The server's log: one JSON object per line, on the standard error.
#pragma once

#include <initializer_list>
#include <string>
#include <variant>

#include "absl/strings/string_view.h"

namespace ird::server {

enum class LogLevel { kInfo, kWarning, kError, kOff };

struct LogField {
  const char* key;
  std::variant<absl::string_view, double> value;
};

// While a LogWriter exists, a background thread writes the lines of `level` and above. If lines
// come faster than they are read, the oldest are dropped: a stalled reader must not stall a robot.
class LogWriter {
 public:
  explicit LogWriter(LogLevel level);
  LogWriter(const LogWriter&) = delete;
  ~LogWriter();
};

void Log(LogLevel level, absl::string_view event, std::initializer_list<LogField> fields = {});

}  // namespace ird::server
