// Runs programs for tests. What cannot be set up throws, which fails the test.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ird::test {

// Removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }
  // Returns the file's path. Folders on the way are made.
  std::string Write(const std::string& name, const std::string& contents) const;

 private:
  std::filesystem::path path_;
};

std::string ReadFile(const std::string& path);

// Polls for up to a minute, and returns whether `condition` came true.
bool Eventually(const std::function<bool()>& condition);

struct Launch {
  std::string input;
  // Added to the test's own, which is passed on without its IRD_ variables.
  std::map<std::string, std::string> environment;
  std::string folder;  // To run in; the test's own if empty.
};

struct Outcome {
  int exit_code = 0;  // 128 plus the number of the signal, if one ended it.
  std::string out;
  std::string err;
};

// A child process, killed at the latest when this is destroyed or the thread that made it ends.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command, const Launch& launch = {});
  ~Process();

  pid_t pid() const { return pid_; }
  std::string out() const { return ReadFile(streams_ / "out"); }  // So far.
  std::string err() const { return ReadFile(streams_ / "err"); }

  bool Running();
  void Signal(int signal);
  Outcome Wait();

 private:
  void Reap(int options);

  TemporaryFolder streams_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
};

inline Outcome RunProgram(const std::vector<std::string>& command, const Launch& launch = {}) {
  return Process(command, launch).Wait();
}

// Runs build/bin/ird, which the test's target must depend on.
Outcome RunIrd(std::vector<std::string> arguments, const Launch& launch = {});

}  // namespace ird::test
