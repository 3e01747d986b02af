#include "server/store/records.h"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"

namespace ird::store {
namespace {

constexpr size_t kPageBytes = 2 << 20;
constexpr char kLastCodePoint[] = "\xf4\x8f\xbf\xbf";

absl::StatusOr<Row> SelectOne(Connection& connection, const char* sql, const std::string& name) {
  IRD_ASSIGN_OR_RETURN(Rows rows, connection.Query(sql, {Text(name)}));
  if (!rows.empty()) return std::move(rows.front());
  // The name is in two tables. If only ird_bulk has it, the record is damaged, not missing.
  IRD_ASSIGN_OR_RETURN(rows, connection.Query("SELECT name FROM ird_bulk WHERE name = $1 AND NOT "
                                              "EXISTS (SELECT 1 FROM ird_records WHERE name = $1)",
                                              {Text(name)}));
  return rows.empty() ? absl::NotFoundError(absl::StrCat(name, " does not exist")) : Damaged(name);
}

#define IRD_SELECT_SUMMARY \
  "SELECT collection, name, uid, fingerprint, summary, checksum FROM ird_records "

absl::StatusOr<Record> ToSummary(Row row) {
  if (Checksum(row[4]) != row[5]) return Damaged(row[1]);
  return Record{.collection = std::move(row[0]),
                .name = std::move(row[1]),
                .uid = std::move(row[2]),
                .fingerprint = std::move(row[3]),
                .summary = std::move(row[4])};
}

std::vector<std::string> FirstColumn(Rows rows) {
  std::vector<std::string> column;
  column.reserve(rows.size());
  for (Row& row : rows) column.push_back(std::move(row.front()));
  return column;
}

absl::Status InsertDependencies(Connection& connection, const Record& record) {
  for (const Reference& need : record.dependencies) {
    IRD_RETURN_IF_ERROR(
        connection.Run("INSERT INTO ird_dependencies VALUES ($1, $2) ON CONFLICT DO NOTHING",
                       {Text(record.name), Text(need.name)}));
  }
  return absl::OkStatus();
}

}  // namespace

std::string Checksum(absl::string_view bytes) {
  return absl::StrCat(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

absl::Status Damaged(absl::string_view name) {
  return absl::DataLossError(
      absl::StrCat("the stored copy of ", name, " is damaged; restore the store from a backup"));
}

absl::StatusOr<std::string> SelectUid(Connection& connection, const std::string& name) {
  IRD_ASSIGN_OR_RETURN(Row row,
                       SelectOne(connection, "SELECT uid FROM ird_records WHERE name = $1", name));
  return std::move(row.front());
}

absl::StatusOr<Record> SelectSummary(Connection& connection, const std::string& name) {
  IRD_ASSIGN_OR_RETURN(Row row, SelectOne(connection, IRD_SELECT_SUMMARY "WHERE name = $1", name));
  return ToSummary(std::move(row));
}

absl::StatusOr<Page> SelectPage(Connection& connection, const ListQuery& query) {
  const size_t limit = std::max(query.limit, 1);
  IRD_ASSIGN_OR_RETURN(
      Rows rows,
      connection.Query(
          IRD_SELECT_SUMMARY "WHERE collection = $1 AND name >= $2 AND name <> $3 AND name < $4 "
                             "ORDER BY name LIMIT CAST($5 AS INTEGER)",
          {Text(query.collection), Text(std::max(query.prefix, query.after)), Text(query.after),
           Text(query.prefix + kLastCodePoint), Text(absl::StrCat(limit + 1))}));
  Page page;
  size_t bytes = 0;
  for (Row& row : rows) {
    page.more = page.records.size() == limit || bytes > kPageBytes;
    if (page.more) break;
    IRD_ASSIGN_OR_RETURN(page.records.emplace_back(), ToSummary(std::move(row)));
    bytes += page.records.back().summary.size();
  }
  return page;
}

absl::StatusOr<std::vector<std::string>> SelectNames(Connection& connection) {
  IRD_ASSIGN_OR_RETURN(Rows rows,
                       connection.Query("SELECT name FROM ird_records ORDER BY name", {}));
  return FirstColumn(std::move(rows));
}

absl::StatusOr<Record> SelectRecord(Connection& connection, const std::string& name) {
  IRD_ASSIGN_OR_RETURN(Record record, SelectSummary(connection, name));
  IRD_ASSIGN_OR_RETURN(
      const Rows size,
      connection.Query("SELECT CAST(length(bulk) AS TEXT) FROM ird_bulk WHERE name = $1",
                       {Text(name)}));
  if (size.empty()) return Damaged(name);
  // The bulk is also copied into two buffers of the database's library.
  IRD_RETURN_IF_ERROR(connection.context().MakeRoom(3 * std::stoll(size[0][0])));
  IRD_ASSIGN_OR_RETURN(
      Rows bulk,
      connection.Query("SELECT bulk, checksum FROM ird_bulk WHERE name = $1", {Text(name)}));
  if (bulk.empty() || Checksum(bulk[0][0]) != bulk[0][1]) return Damaged(name);
  record.bulk = std::move(bulk[0][0]);

  IRD_ASSIGN_OR_RETURN(
      Rows needs, connection.Query("SELECT needs, uid FROM ird_dependencies d JOIN ird_records r "
                                   "ON r.name = d.needs WHERE d.name = $1 ORDER BY needs",
                                   {Text(name)}));
  for (Row& row : needs) record.dependencies.push_back({std::move(row[0]), std::move(row[1])});
  return record;
}

absl::Status InsertRecord(Connection& connection, const Record& record) {
  const Argument name = Text(record.name);
  IRD_RETURN_IF_ERROR(
      connection.Run("INSERT INTO ird_records VALUES ($1, $2, $3, $4, $5, $6)",
                     {name, Text(record.uid), Text(record.collection), Bytes(record.fingerprint),
                      Text(Checksum(record.summary)), Bytes(record.summary)}));
  IRD_RETURN_IF_ERROR(InsertDependencies(connection, record));
  return connection.Run("INSERT INTO ird_bulk VALUES ($1, $2, $3)",
                        {name, Text(Checksum(record.bulk)), Bytes(record.bulk)});
}

absl::Status UpdateRecord(Connection& connection, const Record& record) {
  const Argument name = Text(record.name);
  IRD_RETURN_IF_ERROR(
      connection.Run("UPDATE ird_records SET checksum = $2, summary = $3 WHERE name = $1",
                     {name, Text(Checksum(record.summary)), Bytes(record.summary)}));
  IRD_RETURN_IF_ERROR(connection.Run("DELETE FROM ird_dependencies WHERE name = $1", {name}));
  return InsertDependencies(connection, record);
}

absl::Status DeleteRecord(Connection& connection, const std::string& name) {
  IRD_ASSIGN_OR_RETURN(
      Rows rows,
      connection.Query("SELECT name FROM ird_dependencies WHERE needs = $1 ORDER BY name LIMIT 6",
                       {Text(name)}));
  if (rows.empty()) {
    return connection.Run("DELETE FROM ird_records WHERE name = $1", {Text(name)});
  }
  std::vector<std::string> users = FirstColumn(std::move(rows));
  if (users.size() == 6) users.back() = "and others";
  return Because("IN_USE", absl::FailedPreconditionError(
                               absl::StrCat(name, " is used by ", absl::StrJoin(users, ", "),
                                            "; delete what uses it first")));
}

}  // namespace ird::store
