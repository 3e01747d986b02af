#include "tests/support/server_process.h"

#include <stdexcept>

namespace ird::test {

ServerProcess::ServerProcess(std::vector<std::string> flags, Launch launch)
    : flags_(std::move(flags)), launch_(std::move(launch)) {
  Restart();
}

std::string ServerProcess::AddressOf(const std::string& what) const {
  const std::string out = process_->out();
  const std::string lead = what + " on ";
  const size_t found = out.find(lead);
  if (found == std::string::npos) throw std::runtime_error("no " + lead + "in: " + out + log());
  const size_t start = found + lead.size();
  return out.substr(start, out.find('\n', start) - start);
}

Outcome ServerProcess::Stop(int signal) {
  process_->Signal(signal);
  return process_->Wait();
}

void ServerProcess::Restart() {
  std::vector<std::string> command = {kServerBinary, "--listen=" + address_, "--store=" + store()};
  command.insert(command.end(), flags_.begin(), flags_.end());
  process_.reset();
  process_ = std::make_unique<Process>(command, launch_);
  Eventually([&] { return process_->out().ends_with('\n') || !process_->Running(); });
  address_ = AddressOf("ird-server listening");
}

}  // namespace ird::test
