// A real PostgreSQL server of the test's own, which listens only on a socket in a temporary folder.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace ird::test {

// Failures throw std::runtime_error.
class PostgresCluster {
 public:
  static constexpr char kPassword[] = "correct-horse";

  // One cluster serves all the tests of a process, since making it takes a second or two.
  static PostgresCluster& Shared();
  ~PostgresCluster();

  // Returns the URI of an empty database, owned by a role without special powers.
  std::string NewDatabase(const std::string& options = "");
  // The same, with its tables in `folder`, which must be empty.
  std::string NewDatabaseIn(const std::string& folder);
  // Runs SQL as the superuser, in the database of `uri`, and returns the last value if any.
  std::string Administer(const std::string& uri, const std::string& sql) const;

  void Start();
  // Stops without a checkpoint, so that the next start has to recover.
  void Crash();
  // To the server and each of its processes.
  void Signal(int signal);

 private:
  PostgresCluster();
  std::unique_ptr<Process> Spawn(const std::string& program,
                                 const std::vector<std::string>& arguments) const;
  std::string Uri(const std::string& database) const;

  std::filesystem::path folder_;
  std::unique_ptr<Process> server_;
  int databases_ = 0;
};

}  // namespace ird::test
