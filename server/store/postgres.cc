#include "server/store/postgres.h"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <future>
#include <map>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"

namespace ird::store {
namespace {

constexpr Oid kBytea = 17;
constexpr Oid kText = 25;
constexpr int kBinaryFormat = 1;
constexpr int kPollMilliseconds = 10;
// libpq's buffers never shrink, so a connection that has carried this much in one go is closed.
constexpr size_t kLargeValue = 8 << 20;

// The URI, which goes in `dbname`, overrides the options before it. A read-write session is
// required because a standby could serve a deleted record. SQL_ASCII passes text through
// unconverted, whatever the database's encoding.
constexpr std::array<std::pair<const char*, const char*>, 8> kOptions{{
    {"fallback_application_name", "ird-server"},
    {"target_session_attrs", "read-write"},
    {"connect_timeout", "5"},
    {"keepalives_idle", "10"},
    {"keepalives_interval", "2"},
    {"tcp_user_timeout", "20000"},
    {"dbname", nullptr},
    {"client_encoding", "SQL_ASCII"},
}};

// These put an acknowledged write on disk whatever the database's default, and stop a replica that
// freezes in a transaction from blocking the others' writes.
constexpr char kSettings[] =
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off';"
    "SET lock_timeout = '60s'; SET idle_in_transaction_session_timeout = '30s'";

struct Release {
  void operator()(PGconn* connection) const { PQfinish(connection); }
  void operator()(PGresult* result) const { PQclear(result); }
  void operator()(PQconninfoOption* options) const { PQconninfoFree(options); }
};
using Result = std::unique_ptr<PGresult, Release>;
using Handle = std::unique_ptr<PGconn, Release>;

std::string OneLine(const char* message) {
  std::string line = absl::StrReplaceAll(message, {{"\n", " "}, {"\t", " "}});
  absl::RemoveExtraAsciiWhitespace(&line);
  return "PostgreSQL: " + line;
}

// See "PostgreSQL Error Codes" in its manual.
absl::StatusCode CodeOf(absl::string_view sqlstate) {
  using enum absl::StatusCode;
  static constexpr std::pair<const char*, absl::StatusCode> kCodes[] = {
      {"08", kUnavailable},       {"22", kInvalidArgument},    {"25006", kUnavailable},
      {"40", kUnavailable},       {"3F", kFailedPrecondition}, {"42", kFailedPrecondition},
      {"53", kResourceExhausted}, {"54", kResourceExhausted},  {"55", kUnavailable},
      {"57", kUnavailable},       {"58", kUnavailable},        {"XX001", kDataLoss},
      {"XX002", kDataLoss}};
  for (const auto& [prefix, code] : kCodes) {
    if (absl::StartsWith(sqlstate, prefix)) return code;
  }
  return kInternal;
}

// Connects on a thread of its own, since libpq's non-blocking API still blocks on DNS, and never
// moves on from a silent host to the next.
std::future<Handle> StartConnecting(std::string uri) {
  std::packaged_task<Handle()> connect([uri = std::move(uri)] {
    std::array<const char*, kOptions.size() + 1> keys{}, values{};
    for (size_t i = 0; i < kOptions.size(); ++i) {
      keys[i] = kOptions[i].first;
      values[i] = kOptions[i].second ? kOptions[i].second : uri.c_str();
    }
    return Handle(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  });
  std::future<Handle> handle = connect.get_future();
  std::thread(std::move(connect)).detach();
  return handle;
}

// A statement that is interrupted leaves the connection busy, so it is closed, which rolls it back.
class PostgresConnection final : public Connection {
 public:
  absl::Status Open(Handle handle) {
    handle_ = std::move(handle);
    if (Lost() || PQsetnonblocking(handle_.get(), 1) != 0) return LinkError();
    PQsetNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
    return Execute(kSettings);
  }

  absl::Status Execute(const std::string& script) override {
    return Await(PQsendQuery(handle_.get(), script.c_str())).status();
  }

  absl::StatusOr<Rows> Query(const char* sql, Arguments arguments) override {
    IRD_ASSIGN_OR_RETURN(const std::string statement, Prepare(sql, arguments));
    std::vector<const char*> values;
    std::vector<int> lengths;
    for (const Argument& argument : arguments) {
      values.push_back(argument.value.empty() ? "" : argument.value.data());
      lengths.push_back(argument.value.size());
      worn_ |= argument.value.size() > kLargeValue;
    }
    const std::vector<int> formats(arguments.size(), kBinaryFormat);
    IRD_ASSIGN_OR_RETURN(
        const Result result,
        Await(PQsendQueryPrepared(handle_.get(), statement.c_str(), values.size(), values.data(),
                                  lengths.data(), formats.data(), kBinaryFormat)));
    worn_ |= PQresultMemorySize(result.get()) > kLargeValue;
    Rows rows(PQntuples(result.get()));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        rows[row].emplace_back(PQgetvalue(result.get(), row, column),
                               PQgetlength(result.get(), row, column));
      }
    }
    return rows;
  }

  absl::StatusOr<int> Format() override {
    IRD_ASSIGN_OR_RETURN(const Rows tables,
                         Query("SELECT relname::text FROM pg_class "
                               "WHERE relname = 'ird_format' AND pg_table_is_visible(oid)",
                               {}));
    if (tables.empty()) return 0;
    IRD_ASSIGN_OR_RETURN(const Rows rows, Query("SELECT version::text FROM ird_format", {}));
    int format = 0;
    return rows.size() == 1 && absl::SimpleAtoi(rows[0][0], &format) ? format : -1;
  }

  bool Lost() const override { return demoted_ || PQstatus(handle_.get()) != CONNECTION_OK; }
  bool Reusable() const override {
    return !worn_ && PQtransactionStatus(handle_.get()) == PQTRANS_IDLE;
  }

 private:
  absl::StatusOr<std::string> Prepare(const char* sql, Arguments arguments) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
    std::vector<Oid> types;
    for (const Argument& argument : arguments) types.push_back(argument.binary ? kBytea : kText);
    const std::string name = absl::StrCat("ird", statements_.size());
    IRD_RETURN_IF_ERROR(
        Await(PQsendPrepare(handle_.get(), name.c_str(), sql, types.size(), types.data()))
            .status());
    return statements_[sql] = name;
  }

  absl::Status LinkError() const {
    return absl::UnavailableError(OneLine(PQerrorMessage(handle_.get())));
  }

  // Waits for the command just sent, where `sent` is what PQsend... returned. Returns its last
  // result, or its first error.
  absl::StatusOr<Result> Await(int sent) {
    PGconn* handle = handle_.get();
    if (sent == 0) return LinkError();
    Result last;
    absl::Status status;
    while (true) {
      const int unsent = PQflush(handle);
      if (unsent < 0) return LinkError();
      if (unsent == 0 && PQisBusy(handle) == 0) {
        Result next(PQgetResult(handle));
        if (next == nullptr) break;
        status.Update(Check(next));
        last = std::move(next);
        continue;
      }
      pollfd socket = {.fd = PQsocket(handle),
                       .events = static_cast<int16_t>(POLLIN | (unsent > 0 ? POLLOUT : 0))};
      if (poll(&socket, 1, kPollMilliseconds) <= 0) {
        IRD_RETURN_IF_ERROR(context().Check());
      } else if (PQconsumeInput(handle) == 0) {
        return LinkError();
      }
    }
    IRD_RETURN_IF_ERROR(status);
    return last;
  }

  absl::Status Check(const Result& result) {
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return absl::OkStatus();
    const char* sqlstate = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    if (sqlstate == nullptr) return LinkError();
    demoted_ |= absl::string_view(sqlstate) == "25006";  // Read-only, as after a failover.
    const std::string message = OneLine(PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY));
    return Lost() ? absl::UnavailableError(message) : absl::Status(CodeOf(sqlstate), message);
  }

  Handle handle_;
  absl::flat_hash_map<const char*, std::string> statements_;
  bool worn_ = false;
  bool demoted_ = false;
};

class Postgres final : public Database {
 public:
  explicit Postgres(std::string uri) : uri_(std::move(uri)) {}

  const Dialect& dialect() const override { return dialect_; }
  // Ten servers then fit in PostgreSQL's default of 100 connections.
  int readers() const override { return 8; }

  absl::StatusOr<std::unique_ptr<Connection>> Connect(const Context& context) override {
    std::future<Handle> handle = TakeAttempt();
    while (handle.wait_for(std::chrono::milliseconds(kPollMilliseconds)) !=
           std::future_status::ready) {
      if (absl::Status status = context.Check(); !status.ok()) {
        const absl::MutexLock lock(&mutex_);
        attempts_.push_back(std::move(handle));
        return status;
      }
    }
    auto connection = std::make_unique<PostgresConnection>();
    connection->Lend(&context);
    IRD_RETURN_IF_ERROR(connection->Open(handle.get()));
    return connection;
  }

 private:
  std::future<Handle> TakeAttempt() {
    const absl::MutexLock lock(&mutex_);
    if (attempts_.empty()) return StartConnecting(uri_);
    std::future<Handle> attempt = std::move(attempts_.back());
    attempts_.pop_back();
    return attempt;
  }

  absl::Mutex mutex_;
  // Connection attempts whose callers gave up. Later callers take them over, so a slow attempt is
  // not wasted and attempts cannot pile up.
  std::vector<std::future<Handle>> attempts_ ABSL_GUARDED_BY(mutex_);
  const std::string uri_;
  const Dialect dialect_{.name_type = R"(TEXT COLLATE "C")",
                         .bytes_type = "BYTEA",
                         // Samples and probabilities hardly compress, and trying is slow.
                         .finish =
                             "ALTER TABLE ird_bulk ALTER bulk SET STORAGE EXTERNAL;"
                             "CREATE TABLE ird_format AS SELECT 1 AS version",
                         .set_format = "UPDATE ird_format SET version = $0",
                         .begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                         // The lock's number spells "IRDS".
                         .begin_write =
                             "BEGIN ISOLATION LEVEL READ COMMITTED;"
                             "SELECT pg_advisory_xact_lock(1230128211)"};
};

}  // namespace

absl::StatusOr<std::string> DescribePostgres(const std::string& uri) {
  const std::unique_ptr<PQconninfoOption, Release> options(PQconninfoParse(uri.c_str(), nullptr));
  std::map<std::string, std::string> part;
  for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
    if (option->val != nullptr) part[option->keyword] = option->val;
  }
  // A password with a bare @ or / spills into these parts, which libpq's errors quote.
  if (options == nullptr || absl::StrContains(part["host"] + part["dbname"], '@') ||
      part["port"].find_first_not_of("0123456789,") != std::string::npos) {
    return absl::InvalidArgumentError(
        "the URI is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE; "
        "in a password, write @ as %40, / as %2F and % as %25");
  }
  return absl::StrCat("postgresql://", part["user"], part["user"].empty() ? "" : "@", part["host"],
                      part["port"].empty() ? "" : ":", part["port"], "/", part["dbname"]);
}

absl::StatusOr<std::unique_ptr<Database>> PostgresDatabase(const std::string& uri) {
  IRD_RETURN_IF_ERROR(DescribePostgres(uri).status());
  return std::make_unique<Postgres>(uri);
}

}  // namespace ird::store
