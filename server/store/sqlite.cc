#include "server/store/sqlite.h"

#include <sqlite3.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "server/store/schema.h"

namespace ird::store {
namespace {

constexpr int32_t kApplicationId = 0x49524453;  // "IRDS"
constexpr char kMemory[] = ":memory:";

// EXTRA syncs every commit, in either journal mode, so it survives a power cut. Debian's default of
// zeroing deleted pages would make a delete need as much free disk as it releases.
constexpr char kSettings[] =
    "PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST;"
    "PRAGMA journal_size_limit = 16777216; PRAGMA trusted_schema = OFF";

class SqliteConnection final : public Connection {
 public:
  absl::Status Open(const std::string& path, int flags) {
    sqlite3* handle = nullptr;
    const int code = sqlite3_open_v2(path.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(handle);
    IRD_RETURN_IF_ERROR(Check(code));
    return Check(sqlite3_busy_handler(handle, &WaitForLock, this));
  }

  // Checks the file's raw header, because even a query may change another program's database by
  // replaying its journal. It reads through SQLite's own descriptor, since closing a second one
  // would drop the process's POSIX locks on the file.
  absl::Status CheckHeader() {
    std::error_code unreadable;  // SQLite itself reports a file of one byte as empty.
    if (std::filesystem::file_size(sqlite3_db_filename(handle_.get(), "main"), unreadable) == 0) {
      return absl::OkStatus();
    }
    sqlite3_file* file = nullptr;
    IRD_RETURN_IF_ERROR(Control(SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
    std::array<uint8_t, 100> header{};
    file->pMethods->xRead(file, header.data(), header.size(), 0);
    const auto big_endian = [&](int at) {
      return header[at] << 24 | header[at + 1] << 16 | header[at + 2] << 8 | header[at + 3];
    };
    return CheckFormat(big_endian(68) == kApplicationId ? big_endian(60) : 0);
  }

  // With `keep`, closing the connection does not checkpoint the log, so the file is left unchanged.
  void KeepLogOnClose(bool keep) {
    sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int{keep}, nullptr);
  }

  absl::Status Control(int operation, void* argument) {
    return Check(sqlite3_file_control(handle_.get(), "main", operation, argument));
  }

  absl::Status Execute(const std::string& script) override {
    return Check(sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr));
  }

  absl::StatusOr<Rows> Query(const char* sql, Arguments arguments) override {
    IRD_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
    const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
    int index = 0;
    for (const auto& [value, binary] : arguments) {
      const char* data = value.empty() ? "" : value.data();  // A null pointer would bind NULL.
      ++index;
      IRD_RETURN_IF_ERROR(
          Check(binary ? sqlite3_bind_blob64(statement, index, data, value.size(), SQLITE_STATIC)
                       : sqlite3_bind_text64(statement, index, data, value.size(), SQLITE_STATIC,
                                             SQLITE_UTF8)));
    }
    Rows rows;
    int code = SQLITE_OK;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
      Row& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
        row.emplace_back(data, data + sqlite3_column_bytes(statement, column));
      }
    }
    if (code != SQLITE_DONE) return Check(code);
    return rows;
  }

  // Every write calls this, so it also checks that the file still exists. A write to a deleted file
  // would succeed, and then vanish.
  absl::StatusOr<int> Format() override {
    int moved = 0;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved != 0) {
      return absl::FailedPreconditionError(
          "the store's file was deleted or moved while the server ran; restart the server");
    }
    IRD_ASSIGN_OR_RETURN(const Rows rows, Query("PRAGMA user_version", {}));
    return std::stoi(rows[0][0]);
  }

  // If two servers switch to write-ahead logging at once, one gets SQLITE_BUSY without waiting, and
  // should try again.
  bool Lost() const override {
    return sqlite3_errcode(handle_.get()) == SQLITE_BUSY && context().Check().ok();
  }
  bool Reusable() const override { return sqlite3_get_autocommit(handle_.get()) != 0; }

 private:
  struct Release {
    void operator()(sqlite3* handle) const { sqlite3_close(handle); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  // Nonzero to try again.
  static int WaitForLock(void* self, int tries) {
    constexpr int kMostTries = 30'000;  // About a minute.
    sqlite3_sleep(2);
    return int{tries < kMostTries && static_cast<SqliteConnection*>(self)->context().Check().ok()};
  }

  absl::StatusOr<sqlite3_stmt*> Prepare(const char* sql) {
    std::unique_ptr<sqlite3_stmt, Release>& statement = statements_[sql];
    if (statement == nullptr) {
      // SQLite numbers ?N as written, but $N in the order of appearance.
      const std::string numbered = absl::StrReplaceAll(sql, {{"$", "?"}});
      sqlite3_stmt* prepared = nullptr;
      IRD_RETURN_IF_ERROR(
          Check(sqlite3_prepare_v2(handle_.get(), numbered.c_str(), -1, &prepared, nullptr)));
      statement.reset(prepared);
    }
    return statement.get();
  }

  absl::Status Check(int code) const {
    if (code == SQLITE_OK) return absl::OkStatus();
    if (code == SQLITE_BUSY) IRD_RETURN_IF_ERROR(context().Check());
    // SQLite does not keep the errno of a failed commit, but the thread still has it.
    const int kept = sqlite3_system_errno(handle_.get());
    const int cause = kept != 0 ? kept : errno;
    std::string message = absl::StrCat("SQLite: ", sqlite3_errmsg(handle_.get()));
    if (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) {
      absl::StrAppend(&message, ": ", std::generic_category().message(cause));
      if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) code = SQLITE_FULL;
    }
    switch (code) {
      case SQLITE_FULL:
      case SQLITE_NOMEM:
      case SQLITE_TOOBIG:
        return absl::ResourceExhaustedError(message);
      case SQLITE_CORRUPT:
      case SQLITE_NOTADB:
        return absl::DataLossError(message);
      case SQLITE_CANTOPEN:
      case SQLITE_READONLY:
        return absl::FailedPreconditionError(message);
      case SQLITE_BUSY:
      case SQLITE_IOERR:
        return absl::UnavailableError(message);
      default:
        return absl::InternalError(message);
    }
  }

  std::unique_ptr<sqlite3, Release> handle_;
  absl::flat_hash_map<const char*, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

class Sqlite final : public Database {
 public:
  // SQLite would take a name that starts with "file:" as a URI, with options.
  Sqlite(const std::string& path, Purpose purpose)
      : path_(absl::StartsWith(path, "file:") ? "./" + path : path), purpose_(purpose) {}

  const Dialect& dialect() const override { return dialect_; }
  int readers() const override { return path_ == kMemory ? 0 : 16; }

  absl::StatusOr<std::unique_ptr<Connection>> Connect(const Context& context) override {
    auto connection = std::make_unique<SqliteConnection>();
    connection->Lend(&context);
    // Once serving, a file that has gone missing must not be replaced by an empty one.
    const bool create = purpose_ != Purpose::kCopyFrom && !adopted_;
    IRD_RETURN_IF_ERROR(
        connection->Open(path_, SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0)));
    if (path_ != kMemory) {
      if (!adopted_) IRD_RETURN_IF_ERROR(connection->CheckHeader());
      connection->KeepLogOnClose(!adopted_);
      // The log's index stays on disk between runs, so that opening needs no free space.
      int persist = 1;
      IRD_RETURN_IF_ERROR(connection->Control(SQLITE_FCNTL_PERSIST_WAL, &persist));
    }
    IRD_RETURN_IF_ERROR(connection->Execute(kSettings));
    return connection;
  }

  // The write-ahead log lets reads go on during a write. It is turned on only after the tables are
  // made, so that the application id is in the main file's header, where CheckHeader reads it.
  absl::Status Adopt(Connection& connection) override {
    IRD_RETURN_IF_ERROR(connection.Execute("PRAGMA journal_mode = WAL"));
    IRD_RETURN_IF_ERROR(connection.Format().status());  // A first read opens the log.
    static_cast<SqliteConnection&>(connection).KeepLogOnClose(false);
    adopted_ = true;
    return absl::OkStatus();
  }

 private:
  const std::string path_;
  const Purpose purpose_;
  bool adopted_ = false;  // Set before the store is shared between threads.
  const Dialect dialect_{.name_type = "TEXT",
                         .bytes_type = "BLOB",
                         .finish = absl::StrCat("PRAGMA application_id = ", kApplicationId),
                         .set_format = "PRAGMA user_version = $0",
                         .begin_read = "BEGIN",
                         .begin_write = "BEGIN IMMEDIATE"};
};

}  // namespace

std::unique_ptr<Database> SqliteDatabase(const std::string& path, Purpose purpose) {
  return std::make_unique<Sqlite>(path, purpose);
}

}  // namespace ird::store
