#include "server/program/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "server/admission/machine.h"

namespace ird::server {
namespace {

constexpr char kFooter[] =
    R"(Each setting may come from the environment instead: IRD_STORE for --store, and for the others
IRD_SERVER_ and the name in capitals, as in IRD_SERVER_HEALTH_LISTEN. IRD_SERVER_ROBOT_TOKEN and
IRD_SERVER_DESIGNER_TOKEN each give a token.)";

// Adds flags that the environment may also give, under one heading of the help.
struct Group {
  template <typename T>
  CLI::Option* Add(const std::string& name, const char* type, T& value, const char* help) const {
    const std::string variable = absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"-", "_"}});
    return app.add_option("--" + name, value, help)
        ->type_name(type)
        ->envname("IRD_SERVER_" + variable)
        ->group(heading);
  }

  template <typename T>
  CLI::Option* AddNumber(const std::string& name, const char* type, T& value, T least, T most,
                         const char* help) const {
    return Add(name, type, value, help)->check(CLI::Range(least, most).description(""));
  }

  CLI::App& app;
  const char* heading;
};

void AddCredentials(CLI::App& app, Flags& flags) {
  const Group group = {app, "Credentials"};
  CredentialSources& sources = flags.credentials;
  group.Add("credentials", "FOLDER", sources.folder,
            "Take the files below from a folder that `./dev credentials` made");
  group.Add("tls-cert", "FILE", sources.certificate_file, "The server's certificate chain, as PEM");
  group.Add("tls-key", "FILE", sources.key_file, "Its private key");
  group.Add("client-ca", "FILE", sources.client_ca_file,
            "Accept certificates that this signed, with OU=robot or OU=designer");
  group.Add("robot-tokens", "FILE", sources.robot_token_file,
            "Bearer tokens that may read and plan, one a line");
  group.Add("designer-tokens", "FILE", sources.designer_token_file,
            "Bearer tokens that may also create and delete");
  app.add_flag("--insecure", flags.insecure, "Listen beyond loopback without TLS or credentials")
      ->envname("IRD_SERVER_INSECURE")
      ->group(group.heading);
  // Not flags, because anyone on the machine can read a command line.
  if (const char* token = std::getenv("IRD_SERVER_ROBOT_TOKEN")) sources.robot_token = token;
  if (const char* token = std::getenv("IRD_SERVER_DESIGNER_TOKEN")) sources.designer_token = token;
}

void AddOperations(CLI::App& app, Flags& flags, std::string& log_level) {
  const Group group = {app, "Operations"};
  group.Add("health-listen", "HOST:PORT", flags.health_listen,
            "Also serve gRPC health, and nothing else, here without TLS");
  group.Add("metrics-listen", "HOST:PORT", flags.metrics_listen,
            "Serve Prometheus metrics here, at /metrics");
  group.Add("log-level", "LEVEL", log_level, "info, warning, error or off");
  group.AddNumber("slow-call", "SECONDS", flags.slow_call_seconds, 0.0, 1e6,
                  "Log calls and control steps that take longer");
  group.AddNumber("max-connection-age", "SECONDS", flags.max_connection_age_seconds, 0, 1'000'000,
                  "Have clients reconnect this often, to find new replicas; 0 is never");
  group.AddNumber(
      "outage-grace", "SECONDS", flags.capacity.outage_grace_seconds, 0.0, 1e9,
      "While the database is out, serve robots what it confirmed at most this long ago");
  group.AddNumber("drain-delay", "SECONDS", flags.drain_delay_seconds, 0.0, 1e6,
                  "After SIGTERM, go on taking calls this long while reporting NOT_SERVING");
  group.AddNumber("drain-timeout", "SECONDS", flags.drain_timeout_seconds, 0.0, 1e6,
                  "Then give calls this long to finish");
}

}  // namespace

std::variant<Flags, int> ParseFlags(int argc, char** argv) {
  const Machine machine = WithinCgroups(Hardware());
  Flags flags = {.capacity = {.threads = machine.processors}};
  int memory_mib = static_cast<int>(machine.memory_bytes / 2 >> 20);
  int cache_mib = 0;
  std::string log_level = "info";

  CLI::App app("Serves Inverse Reward Design over gRPC.", "ird-server");
  app.option_defaults()->always_capture_default()->take_last();
  app.set_version_flag("--version", "ird-server " IRD_VERSION);
  app.footer(kFooter);
  const Group general = {app, "Options"};
  general.Add("listen", "HOST:PORT", flags.listen, "Port 0 takes a free one");
  general.Add("store", "LOCATION", flags.store, "An SQLite file, a postgresql:// URI or :memory:")
      ->envname("IRD_STORE");
  AddCredentials(app, flags);

  const Group capacity = {app, "Capacity"};
  capacity.AddNumber("threads", "N", flags.capacity.threads, 1, 1024,
                     "The size of the compute pool; by default the CPU quota");
  capacity.AddNumber("memory", "MIB", memory_mib, 16, 1 << 30,
                     "What the server may use; by default half the memory limit");
  const CLI::Option* cache =
      capacity
          .AddNumber("cache", "MIB", cache_mib, 0, 1 << 30,
                     "The cache's part of that; by default a quarter, and at most 1024")
          ->default_str("");
  capacity.AddNumber("queue", "N", flags.capacity.queue_length, 0, 100'000,
                     "How many calls of each kind may wait");
  capacity.AddNumber("streams", "N", flags.capacity.streams, 0, 100'000,
                     "How many control streams may be open");
  AddOperations(app, flags, log_level);

  const char* const instead = "Instead of serving";
  app.add_option("--copy-to", flags.copy_to, "Copy the store to a new or empty one")
      ->type_name("LOCATION")
      ->group(instead);
  app.add_flag("--check-health", flags.check_health,
               "Exit with 0 if the server that these settings describe is serving")
      ->group(instead);

  using enum LogLevel;
  const std::map<std::string, LogLevel> levels = {
      {"info", kInfo}, {"warning", kWarning}, {"error", kError}, {"off", kOff}};
  app.get_option("--log-level")->check(CLI::IsMember(levels).description(""));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  flags.log_level = levels.at(log_level);
  if (cache->empty()) cache_mib = std::min(memory_mib / 4, 1024);
  flags.capacity.memory_bytes = int64_t{memory_mib} << 20;
  flags.capacity.cache_bytes = int64_t{cache_mib} << 20;
  return flags;
}

}  // namespace ird::server
