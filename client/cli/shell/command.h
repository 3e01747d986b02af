// What a command of `ird` is. To add one, put a file in commands/ that defines a Command and a
// Registration of it, as commands/mdp.cc does.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/shell/flags.h"
#include "client/cli/shell/session.h"

namespace ird::cli {

class Command {
 public:
  virtual ~Command() = default;

  // Binds the arguments to members.
  virtual void Declare(Flags& flags) = 0;
  // Results go to standard output. An error is printed by the caller, and sets the exit code.
  virtual absl::Status Run(Session& session) = 0;
};

// A command that uses no server takes none of the session's flags.
enum class Uses { kServer, kNoServer };

struct CommandEntry {
  std::string path;  // As typed: "plan", or "mdp create".
  std::string summary;
  Uses uses = Uses::kServer;
  std::unique_ptr<Command> command;
};

std::vector<CommandEntry>& Commands();

template <typename T>
struct Registration {
  Registration(std::string path, std::string summary, Uses uses = Uses::kServer) {
    Commands().push_back({std::move(path), std::move(summary), uses, std::make_unique<T>()});
  }
};

}  // namespace ird::cli
