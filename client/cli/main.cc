#include <cstdlib>
#include <iostream>

#include "client/cli/command_line.h"
#include "client/cli/output.h"
#include "client/cli/reward_flags.h"

namespace ird::cli {

std::vector<CommandEntry>& Commands() {
  static std::vector<CommandEntry> commands;
  return commands;
}

namespace {

ExitCode Main(int argc, char** argv) {
  // What these two libraries log also comes back as an error.
  google::protobuf::SetLogHandler(nullptr);
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  Session session;
  const auto parsed = ParseCommandLine(argc, argv, session);
  if (const ExitCode* code = std::get_if<ExitCode>(&parsed)) return *code;

  absl::Status status = std::get<Command*>(parsed)->Run(session);
  if (!std::cout.flush()) status.Update(absl::DataLossError("cannot write to standard output"));
  if (!status.ok()) Note("ird: ", NameTheFlag(status).message(), session.Advice(status));
  return ExitCodeOf(status);
}

}  // namespace
}  // namespace ird::cli

int main(int argc, char** argv) {
  try {
    return ird::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "ird: " << error.what() << '\n';
    return ird::cli::kFailure;
  }
}
