// A real PostgreSQL server of the test's own, which listens only on a socket in a temporary folder.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace ird::testing {

// Failures throw std::runtime_error with the server's log.
class PostgresCluster {
 public:
  static constexpr char kPassword[] = "correct-horse";

  // One cluster serves all the tests of a process, since making it takes a second or two.
  static PostgresCluster& Shared();
  ~PostgresCluster();

  // Returns the URI of an empty database, owned by a role without special powers.
  std::string NewDatabase(const std::string& options = "");
  // Runs SQL as the superuser, in the database of `uri`, and returns the last value if any.
  std::string Administer(const std::string& uri, const std::string& sql) const;

  void Start();
  // Stops without a checkpoint, so that the next start has to recover.
  void Crash();

  const std::filesystem::path& folder() const { return folder_; }

 private:
  PostgresCluster();
  pid_t Spawn(const std::string& command) const;
  [[noreturn]] void Fail(const std::string& what) const;
  std::string Uri(const std::string& database) const;

  std::filesystem::path folder_;
  pid_t server_ = 0;
  int databases_ = 0;
};

}  // namespace ird::testing
