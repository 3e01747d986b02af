// What the commands for stored resources have in common.
#pragma once

#include <string>
#include <vector>

#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"

namespace ird::cli {

inline constexpr char kIdHelp[] = "Its name: up to 63 lower-case letters, digits and hyphens";

// Prints a reply as JSON, or else with `print`.
template <typename Message, typename Print>
absl::Status PrintReply(const Session& session, const absl::StatusOr<Message>& reply,
                        const Print& print) {
  IRD_RETURN_IF_ERROR(reply.status());
  if (session.json()) return PrintJson(*reply);
  print(*reply);
  return absl::OkStatus();
}

// Deletes each resource named, and stops at the first that fails.
class DeleteCommand : public Command {
 private:
  virtual absl::Status Delete(const Client& client, const std::string& typed) = 0;

  void Declare(Flags& flags) final {
    flags.AddEach("NAME...", &names_, "What to delete").Required();
  }

  absl::Status Run(Session& session) final {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    for (const std::string& name : names_) {
      IRD_RETURN_IF_ERROR(Delete(client, name));
      if (!session.json()) Say("Deleted ", name, ".");
    }
    if (session.json()) Say("{}");
    return absl::OkStatus();
  }

  std::vector<std::string> names_;
};

}  // namespace ird::cli
