// Picks the command that the arguments name, and gives it their values.
#pragma once

#include <variant>

#include "client/cli/shell/command.h"
#include "client/cli/shell/exit_code.h"
#include "client/cli/shell/session.h"

namespace ird::cli {

// The command to run, or the exit code if there is none: help, the version or a usage error has
// then been printed.
std::variant<Command*, ExitCode> ParseCommandLine(int argc, char** argv, Session& session);

}  // namespace ird::cli
