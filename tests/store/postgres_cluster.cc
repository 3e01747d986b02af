#include "tests/store/postgres_cluster.h"

#include <libpq-fe.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace ird::test {
namespace {

void Require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error("PostgreSQL for the tests: " + otherwise);
}

// PostgreSQL will not run as root, so root runs it as nobody.
void HandOver(const std::string& folder) {
  if (geteuid() == 0) RunProgram({"chown", "65534", folder});
}

}  // namespace

PostgresCluster& PostgresCluster::Shared() {
  static PostgresCluster cluster;
  return cluster;
}

PostgresCluster::PostgresCluster() {
  // Not under TMPDIR, which may be closed to another user or too long for a socket's path.
  std::string folder = "/tmp/ird-postgres-XXXXXX";
  Require(mkdtemp(folder.data()) != nullptr, "cannot make a folder");
  folder_ = folder;
  HandOver(folder);
  const Outcome made =
      Spawn("initdb", {"-U", "admin", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"})
          ->Wait();
  Require(made.exit_code == 0, made.err);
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

std::string PostgresCluster::NewDatabaseIn(const std::string& folder) {
  HandOver(folder);
  const std::string space = absl::StrCat("TABLESPACE space", databases_);
  Administer(Uri("postgres"), absl::StrCat("CREATE ", space, " LOCATION '", folder, "'"));
  return NewDatabase(space);
}

std::string PostgresCluster::Administer(const std::string& uri, const std::string& sql) const {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(
      PQconnectdb((uri + "&user=admin").c_str()), PQfinish);
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection.get(), sql.c_str()),
                                                             PQclear);
  const std::string error = PQerrorMessage(connection.get());
  Require(error.empty(), error);
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

void PostgresCluster::Start() {
  // Without fsync, which only a power cut would miss, and which makes a recovery take seconds.
  server_ = Spawn("postgres", {"-F", "-h", "", "-p", "5432", "-k", folder_});
  const auto ready = [&] { return PQping(Uri("postgres").c_str()) == PQPING_OK; };
  Eventually([&] { return ready() || !server_->Running(); });
  Require(ready(), server_->err());
}

void PostgresCluster::Crash() {
  server_->Signal(SIGQUIT);
  server_->Wait();
}

void PostgresCluster::Signal(int signal) {
  server_->Signal(signal);
  std::istringstream children(
      ReadFile(absl::StrCat("/proc/", server_->pid(), "/task/", server_->pid(), "/children")));
  for (pid_t child = 0; children >> child;) kill(child, signal);
}

// PostgreSQL refuses to run as root. It is told to quit if the test dies.
std::unique_ptr<Process> PostgresCluster::Spawn(const std::string& program,
                                                const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = {"setpriv", "--pdeathsig=QUIT"};
  if (geteuid() == 0) {
    command.insert(command.end(), {"--reuid=65534", "--regid=65534", "--clear-groups"});
  }
  const std::string programs = RunProgram({"pg_config", "--bindir"}).out;
  command.insert(command.end(),
                 {absl::StrCat(absl::StripAsciiWhitespace(programs), "/", program), "-D", "data"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return std::make_unique<Process>(command, Launch{.folder = folder_});
}

std::string PostgresCluster::Uri(const std::string& database) const {
  return absl::StrCat("postgresql://ird:", kPassword, "@:5432/", database,
                      "?host=", folder_.string());
}

}  // namespace ird::test
