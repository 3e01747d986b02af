#include <cstdlib>
#include <iostream>

#include "base/library_logs.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/shell/command_line.h"
#include "client/cli/shell/output.h"

namespace ird::cli {

namespace {

ExitCode Main(int argc, char** argv) {
  SilenceLibraries();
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
