#include "server/store/store.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "server/store/notes.h"
#include "server/store/postgres.h"
#include "server/store/records.h"
#include "server/store/schema.h"
#include "server/store/sql_store.h"
#include "server/store/sqlite.h"

namespace ird {
namespace {

using store::Connection;
using store::Database;
using store::Purpose;

bool IsPostgres(const std::string& location) {
  return absl::StartsWith(location, "postgresql://") || absl::StartsWith(location, "postgres://");
}

// A mistyped URI must not become a file, least of all one with a password for a name.
bool IsPath(const std::string& location) {
  return !location.empty() && !absl::StrContains(location, ":/") &&
         !absl::StrContains(location, "dbname=") && !absl::StrContains(location, "password=") &&
         !absl::StartsWith(location, "postgresql:") && !absl::StartsWith(location, "postgres:");
}

absl::StatusOr<std::unique_ptr<Database>> Locate(const std::string& location, Purpose purpose) {
  if (IsPostgres(location)) return store::PostgresDatabase(location);
  if (IsPath(location)) return store::SqliteDatabase(location, purpose);
  return absl::InvalidArgumentError("a store is a file's path, a postgresql:// URI or :memory:");
}

absl::Status Explain(absl::string_view action, const std::string& location,
                     const absl::Status& status) {
  if (status.ok()) return status;
  return Reword(status, "cannot ", action, " ", DescribeStore(location), ": ", status.message());
}

// One end of a copy.
struct End {
  std::unique_ptr<Database> database;
  std::unique_ptr<Connection> connection;
};

absl::StatusOr<End> OpenEnd(const std::string& location, Purpose purpose) {
  if (location == ":memory:") return absl::InvalidArgumentError("it ends with the process");
  End end;
  IRD_ASSIGN_OR_RETURN(end.database, Locate(location, purpose));
  IRD_ASSIGN_OR_RETURN(end.connection, end.database->Connect({}));
  end.connection->Lend(nullptr);
  if (purpose == Purpose::kCopyFrom) IRD_RETURN_IF_ERROR(store::CheckFormat(*end.connection));
  return end;
}

// Holds one record at a time, so a store may be far larger than memory.
absl::Status CopyRecords(Connection& source, const std::vector<std::string>& names, End& target) {
  IRD_RETURN_IF_ERROR(store::EnsureTables(*target.connection, target.database->dialect()));
  IRD_ASSIGN_OR_RETURN(const auto present, store::SelectNames(*target.connection));
  if (!present.empty()) return absl::FailedPreconditionError("it already holds records");
  IRD_ASSIGN_OR_RETURN(const int format, source.Format());
  for (const std::string& name : names) {
    IRD_ASSIGN_OR_RETURN(const Record record, store::SelectRecord(source, name));
    IRD_RETURN_IF_ERROR(store::InsertRecord(*target.connection, record));
    if (format > 1) IRD_RETURN_IF_ERROR(store::CopyNotes(source, *target.connection, name));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenStore(const std::string& location) {
  auto database = Locate(location, Purpose::kServe);
  auto opened = database.ok() ? store::OpenSqlStore(*std::move(database)) : database.status();
  IRD_RETURN_IF_ERROR(Explain("open", location, opened.status()));
  return opened;
}

std::string DescribeStore(const std::string& location) {
  if (IsPostgres(location)) return store::DescribePostgres(location).value_or("the store");
  return IsPath(location) ? location : "the store";
}

absl::StatusOr<int64_t> CopyStore(const std::string& from, const std::string& to) {
  absl::StatusOr<End> source = OpenEnd(from, Purpose::kCopyFrom);
  IRD_RETURN_IF_ERROR(Explain("copy from", from, source.status()));
  absl::StatusOr<End> target = OpenEnd(to, Purpose::kCopyTo);
  IRD_RETURN_IF_ERROR(Explain("copy to", to, target.status()));

  // Closing the connection ends this transaction.
  IRD_RETURN_IF_ERROR(source->connection->Execute(source->database->dialect().begin_read));
  IRD_ASSIGN_OR_RETURN(const auto names, store::SelectNames(*source->connection));
  const auto copy = [&] { return CopyRecords(*source->connection, names, *target); };
  IRD_RETURN_IF_ERROR(
      Explain("copy to", to,
              store::Transact(*target->connection, target->database->dialect().begin_write, copy)));
  return std::ssize(names);
}

}  // namespace ird
