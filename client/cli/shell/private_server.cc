#include "client/cli/shell/private_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace ird::cli {
namespace {

constexpr int kStartTimeoutMilliseconds = 60'000;

// Leaves out the IRD_ variables, so that the private server does not use the store, ports or
// credentials of the user's own server.
std::vector<char*> EnvironmentWithoutSettings() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!absl::StartsWith(*entry, "IRD_")) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

// Uses fork, since posix_spawn cannot ask the kernel to kill the child when its parent dies.
pid_t Spawn(const std::string& program, int output) {
  const std::vector<char*> environment = EnvironmentWithoutSettings();
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) return child;
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
      dup2(output, STDOUT_FILENO) >= 0 && dup2(open("/dev/null", O_WRONLY), STDERR_FILENO) >= 0) {
    execle(program.c_str(), program.c_str(), "--listen=127.0.0.1:0", "--store=:memory:", nullptr,
           environment.data());
  }
  _exit(1);
}

std::string ReadLine(int input) {
  std::string line;
  pollfd ready{.fd = input, .events = POLLIN};
  char letter = 0;
  while (poll(&ready, 1, kStartTimeoutMilliseconds) > 0 && read(input, &letter, 1) == 1 &&
         letter != '\n') {
    line += letter;
  }
  return line;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PrivateServer>> PrivateServer::Start() {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("ird-server");
  int ends[2];
  if (access(program.c_str(), X_OK) != 0 || pipe2(ends, O_CLOEXEC) != 0) {
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot start ", program));
  }
  std::unique_ptr<PrivateServer> server(new PrivateServer);
  server->output_ = ends[0];
  server->pid_ = Spawn(program, ends[1]);
  close(ends[1]);

  const std::string line = ReadLine(server->output_);
  absl::string_view address = line;
  if (!absl::ConsumePrefix(&address, "ird-server listening on ")) {
    return absl::UnavailableError(
        absl::StrCat(program, " did not start; run it with --store=:memory: to see why"));
  }
  server->address_ = std::string(address);
  return server;
}

PrivateServer::~PrivateServer() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);  // Its store is in memory, so a clean shutdown would save nothing.
    waitpid(pid_, nullptr, 0);
  }
  close(output_);
}

}  // namespace ird::cli
