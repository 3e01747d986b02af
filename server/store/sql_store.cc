#include "server/store/sql_store.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "server/store/notes.h"
#include "server/store/pool.h"
#include "server/store/records.h"
#include "server/store/schema.h"

namespace ird::store {
namespace {

absl::Status CheckDependencies(Connection& connection, const Record& record) {
  for (const Reference& need : record.dependencies) {
    const absl::StatusOr<std::string> uid = SelectUid(connection, need.name);
    if (!uid.ok() && !absl::IsNotFound(uid.status())) return uid.status();
    if (!uid.ok() || *uid != need.uid) {
      return absl::FailedPreconditionError(
          absl::StrCat(need.name, " was deleted while ", record.name, " was being made from it"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Record> CreateRecord(Connection& connection, const Record& record) {
  absl::StatusOr<Record> earlier = SelectSummary(connection, record.name);
  if (earlier.ok() && earlier->fingerprint != record.fingerprint) {
    return absl::AlreadyExistsError(
        absl::StrCat(record.name, " already exists, and was made by a different request"));
  }
  if (!absl::IsNotFound(earlier.status())) return earlier;
  IRD_RETURN_IF_ERROR(CheckDependencies(connection, record));
  IRD_RETURN_IF_ERROR(InsertRecord(connection, record));
  return SelectSummary(connection, record.name);
}

class SqlStore final : public Store {
 public:
  explicit SqlStore(std::unique_ptr<Database> database)
      : database_(std::move(database)),
        writer_(*database_, 1),
        readers_(*database_, database_->readers()) {}

  // Writes nothing to a store that is up to date, so that a store on a full disk still opens.
  absl::Status Open() {
    return writer_.With({}, [&](Connection& connection) -> absl::Status {
      IRD_ASSIGN_OR_RETURN(const int format, connection.Format());
      const Dialect& dialect = database_->dialect();
      const auto create = [&] { return EnsureTables(connection, dialect); };
      if (format != 0) IRD_RETURN_IF_ERROR(CheckFormat(format));
      if (format < kFormat) IRD_RETURN_IF_ERROR(Transact(connection, dialect.begin_write, create));
      return database_->Adopt(connection);
    });
  }

  absl::StatusOr<Record> Create(const Record& record, const Context& context) override {
    if (std::cmp_greater(record.bulk.size(), kMaxBulkBytes)) {
      return absl::ResourceExhaustedError(absl::StrCat(record.name, " takes ", record.bulk.size(),
                                                       " bytes; at most ", kMaxBulkBytes,
                                                       " can be stored"));
    }
    // The database's library makes two copies.
    IRD_RETURN_IF_ERROR(context.MakeRoom(2 * std::ssize(record.bulk)));
    absl::StatusOr<Record> stored;
    IRD_RETURN_IF_ERROR(Write(context, [&](Connection& connection) {
      return (stored = CreateRecord(connection, record)).status();
    }));
    return stored;
  }

  absl::StatusOr<std::string> Uid(const std::string& name, const Context& context) override {
    return Read<std::string>(context,
                             [&](Connection& connection) { return SelectUid(connection, name); });
  }

  absl::StatusOr<Record> Get(const std::string& name, Detail detail,
                             const Context& context) override {
    return Read<Record>(context, [&](Connection& connection) -> absl::StatusOr<Record> {
      if (detail == Detail::kSummary) return SelectSummary(connection, name);
      absl::StatusOr<Record> record;
      IRD_RETURN_IF_ERROR(Transact(connection, database_->dialect().begin_read, [&] {
        return (record = SelectRecord(connection, name)).status();
      }));
      return record;
    });
  }

  absl::Status Delete(const std::string& name, const std::string& expected_uid,
                      const Context& context) override {
    // If the link breaks after the commit, this runs again. It must then neither report NOT_FOUND
    // nor delete a new record of the same name.
    std::optional<std::string> deleting_uid;
    return Write(context, [&](Connection& connection) -> absl::Status {
      const absl::StatusOr<std::string> uid = SelectUid(connection, name);
      const bool gone =
          deleting_uid && (uid.ok() ? *uid != *deleting_uid : absl::IsNotFound(uid.status()));
      if (gone) return absl::OkStatus();
      IRD_RETURN_IF_ERROR(uid.status());
      if (!expected_uid.empty() && *uid != expected_uid) {
        return absl::NotFoundError(
            absl::StrCat(name, " with that uid does not exist; the name is now another's"));
      }
      deleting_uid = *uid;
      return DeleteRecord(connection, name);
    });
  }

  absl::StatusOr<Page> List(const ListQuery& query, const Context& context) override {
    return Read<Page>(context,
                      [&](Connection& connection) { return SelectPage(connection, query); });
  }

  absl::Status Replace(const Record& next, const std::string& old, int64_t version,
                       const Context& context) override {
    return Write(context, [&](Connection& connection) -> absl::Status {
      IRD_ASSIGN_OR_RETURN(const Record now, SelectSummary(connection, next.name));
      if (now.summary == next.summary) return absl::OkStatus();  // Retried after a commit.
      if (now.summary != old) return absl::AbortedError(next.name + " has changed meanwhile");
      IRD_RETURN_IF_ERROR(CheckDependencies(connection, next));
      IRD_RETURN_IF_ERROR(InsertVersion(connection, next.name, version, old));
      return UpdateRecord(connection, next);
    });
  }

  absl::StatusOr<std::vector<std::string>> Versions(const std::string& name, int64_t before,
                                                    int limit, const Context& context) override {
    return Read<std::vector<std::string>>(context, [&](Connection& connection) {
      return SelectVersions(connection, name, before, limit);
    });
  }

  absl::StatusOr<Notes> ReadNotes(const std::string& name, const std::string& kind,
                                  const Context& context) override {
    return Read<Notes>(context,
                       [&](Connection& connection) { return SelectNotes(connection, name, kind); });
  }

  absl::Status EditNotes(const Reference& owner, const std::string& kind,
                         absl::FunctionRef<void(Notes&)> edit, const Context& context) override {
    return Write(context, [&](Connection& connection) -> absl::Status {
      IRD_ASSIGN_OR_RETURN(const std::string uid, SelectUid(connection, owner.name));
      if (uid != owner.uid) return absl::NotFoundError(owner.name + " was deleted");
      IRD_ASSIGN_OR_RETURN(const Notes before, SelectNotes(connection, owner.name, kind));
      Notes after = before;
      edit(after);
      return UpdateNotes(connection, owner.name, kind, before, after);
    });
  }

 private:
  template <typename T>
  absl::StatusOr<T> Read(const Context& context,
                         absl::FunctionRef<absl::StatusOr<T>(Connection&)> select) {
    Pool& pool = database_->readers() > 0 ? readers_ : writer_;
    absl::StatusOr<T> result;
    IRD_RETURN_IF_ERROR(pool.With(
        context, [&](Connection& connection) { return (result = select(connection)).status(); }));
    return result;
  }

  // Writers take turns, so a check and the change that rests on it cannot be separated.
  absl::Status Write(const Context& context, absl::FunctionRef<absl::Status(Connection&)> change) {
    return writer_.With(context, [&](Connection& connection) {
      return Transact(connection, database_->dialect().begin_write, [&]() -> absl::Status {
        IRD_RETURN_IF_ERROR(CheckFormat(connection));  // A newer replica may have migrated it.
        return change(connection);
      });
    });
  }

  const std::unique_ptr<Database> database_;
  Pool writer_;
  Pool readers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqlStore(std::unique_ptr<Database> database) {
  auto store = std::make_unique<SqlStore>(std::move(database));
  IRD_RETURN_IF_ERROR(store->Open());
  return store;
}

}  // namespace ird::store
