#include "server/operations/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace ird::server {
namespace {

constexpr size_t kQueuedLines = 2048;

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  using enum spdlog::level::level_enum;
  return std::array{info, warn, err, off}[static_cast<int>(level)];
}

void AppendValue(double number, std::string& line) { absl::StrAppend(&line, number); }

void AppendValue(absl::string_view text, std::string& line) {
  line += '"';
  for (const char letter : text) {
    if (absl::ascii_iscntrl(letter)) {
      absl::StrAppendFormat(&line, "\\u%04x", letter);
      continue;
    }
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter;
  }
  line += '"';
}

}  // namespace

LogWriter::LogWriter(LogLevel level) {
  spdlog::init_thread_pool(kQueuedLines, 1);
  const auto logger = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>("ird-server");
  logger->set_pattern(R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})",
                      spdlog::pattern_time_type::utc);
  logger->set_level(ToSpdlog(level));
  spdlog::set_default_logger(logger);
}

LogWriter::~LogWriter() { spdlog::shutdown(); }

void Log(LogLevel level, absl::string_view event, std::initializer_list<LogField> fields) {
  const std::shared_ptr<spdlog::logger> logger = spdlog::default_logger();
  if (logger == nullptr || !logger->should_log(ToSpdlog(level))) return;
  std::string line = R"("event":)";
  AppendValue(event, line);
  for (const LogField& field : fields) {
    absl::StrAppend(&line, ",\"", field.key, "\":");
    std::visit([&](auto value) { AppendValue(value, line); }, field.value);
  }
  logger->log(ToSpdlog(level), spdlog::string_view_t(line));
}

}  // namespace ird::server
