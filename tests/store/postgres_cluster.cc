#include "tests/store/postgres_cluster.h"

#include <libpq-fe.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace ird::testing {

PostgresCluster& PostgresCluster::Shared() {
  static PostgresCluster cluster;
  return cluster;
}

PostgresCluster::PostgresCluster() {
  // Not under TMPDIR, which may be closed to another user or too long for a socket's path.
  std::string folder = "/tmp/ird-postgres-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) Fail("cannot make a folder");
  folder_ = folder;
  if (geteuid() == 0 && std::system(("chown postgres " + folder).c_str()) != 0) Fail("no chown");
  int status = 0;
  waitpid(Spawn("initdb -D data -U admin -A trust -E UTF8 --no-locale --no-sync"), &status, 0);
  if (status != 0) Fail("initdb failed");
  std::ofstream(folder_ / "data/pg_hba.conf") << "local all admin trust\nlocal all ird password\n";
  Start();
  Administer(Uri("postgres"), absl::StrCat("CREATE ROLE ird LOGIN PASSWORD '", kPassword, "'"));
}

PostgresCluster::~PostgresCluster() {
  Crash();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string PostgresCluster::NewDatabase(const std::string& options) {
  const std::string name = absl::StrCat("ird", ++databases_);
  Administer(Uri("postgres"), absl::StrCat("CREATE DATABASE ", name, " OWNER ird ", options));
  return Uri(name);
}

std::string PostgresCluster::Administer(const std::string& uri, const std::string& sql) const {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(
      PQconnectdb((uri + "&user=admin").c_str()), PQfinish);
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection.get(), sql.c_str()),
                                                             PQclear);
  if (*PQerrorMessage(connection.get()) != '\0') Fail(PQerrorMessage(connection.get()));
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

void PostgresCluster::Start() {
  server_ = Spawn(absl::StrCat("postgres -D data -h '' -p 5432 -k ", folder_.string()));
  const absl::Time deadline = absl::Now() + absl::Minutes(2);
  while (PQping(Uri("postgres").c_str()) != PQPING_OK) {
    if (absl::Now() > deadline || waitpid(server_, nullptr, WNOHANG) != 0) {
      server_ = 0;
      Fail("the server did not start");
    }
    absl::SleepFor(absl::Milliseconds(20));
  }
}

void PostgresCluster::Crash() {
  if (server_ == 0) return;
  kill(server_, SIGQUIT);
  waitpid(server_, nullptr, 0);
  server_ = 0;
}

// PostgreSQL refuses to run as root. It is told to quit if the test dies.
pid_t PostgresCluster::Spawn(const std::string& command) const {
  const std::string script =
      absl::StrCat("cd ", folder_.string(), " && exec setpriv --pdeathsig QUIT ",
                   geteuid() == 0 ? "--reuid postgres --regid postgres --clear-groups " : "",
                   "\"$(pg_config --bindir)\"/", command, " >>log 2>&1");
  const char* arguments[] = {"sh", "-c", script.c_str(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, "sh", nullptr, nullptr, const_cast<char**>(arguments), environ) != 0) {
    Fail("cannot run sh");
  }
  return child;
}

void PostgresCluster::Fail(const std::string& what) const {
  std::ostringstream log;
  log << std::ifstream(folder_ / "log").rdbuf();
  throw std::runtime_error(absl::StrCat("PostgreSQL for the tests: ", what, "\n", log.str()));
}

std::string PostgresCluster::Uri(const std::string& database) const {
  return absl::StrCat("postgresql://ird:", kPassword, "@:5432/", database,
                      "?host=", folder_.string());
}

}  // namespace ird::testing
