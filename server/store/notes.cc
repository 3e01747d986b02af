#include "server/store/notes.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "server/store/records.h"

namespace ird::store {
namespace {

constexpr char kVersion[] = "version";

std::string KeyOf(int64_t version) {
  return absl::StrCat(absl::Dec(std::max<int64_t>(version, 0), absl::kZeroPad20));
}

absl::Status PutNote(Connection& connection, const std::string& name, const std::string& kind,
                     const std::string& key, const std::string& value) {
  return connection.Run(
      "INSERT INTO ird_notes VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name, kind, key) "
      "DO UPDATE SET checksum = excluded.checksum, value = excluded.value",
      {Text(name), Text(kind), Text(key), Text(Checksum(value)), Bytes(value)});
}

// `sql` selects the value and its checksum first.
absl::StatusOr<Rows> SelectChecked(Connection& connection, const char* sql, Arguments arguments) {
  IRD_ASSIGN_OR_RETURN(Rows rows, connection.Query(sql, arguments));
  for (const Row& row : rows) {
    if (Checksum(row[0]) != row[1]) return Damaged(arguments.begin()->value);
  }
  return rows;
}

}  // namespace

absl::StatusOr<Notes> SelectNotes(Connection& connection, const std::string& name,
                                  const std::string& kind) {
  IRD_ASSIGN_OR_RETURN(
      Rows rows,
      SelectChecked(connection,
                    "SELECT value, checksum, key FROM ird_notes WHERE name = $1 AND kind = $2",
                    {Text(name), Text(kind)}));
  Notes notes;
  for (Row& row : rows) notes[row[2]] = std::move(row[0]);
  return notes;
}

absl::Status UpdateNotes(Connection& connection, const std::string& name, const std::string& kind,
                         const Notes& before, const Notes& after) {
  for (const auto& [key, value] : before) {
    if (after.contains(key)) continue;
    IRD_RETURN_IF_ERROR(
        connection.Run("DELETE FROM ird_notes WHERE name = $1 AND kind = $2 AND key = $3",
                       {Text(name), Text(kind), Text(key)}));
  }
  for (const auto& [key, value] : after) {
    if (!before.contains(key) || before.at(key) != value)
      IRD_RETURN_IF_ERROR(PutNote(connection, name, kind, key, value));
  }
  return absl::OkStatus();
}

absl::Status InsertVersion(Connection& connection, const std::string& name, int64_t version,
                           const std::string& summary) {
  IRD_RETURN_IF_ERROR(PutNote(connection, name, kVersion, KeyOf(version), summary));
  return connection.Run("DELETE FROM ird_notes WHERE name = $1 AND kind = $2 AND key <= $3",
                        {Text(name), Text(kVersion), Text(KeyOf(version - kMostVersions))});
}

absl::StatusOr<std::vector<std::string>> SelectVersions(Connection& connection,
                                                        const std::string& name, int64_t before,
                                                        int limit) {
  IRD_ASSIGN_OR_RETURN(
      Rows rows,
      SelectChecked(connection,
                    "SELECT value, checksum FROM ird_notes WHERE name = $1 AND kind = $2 AND "
                    "key < $3 ORDER BY key DESC LIMIT CAST($4 AS INTEGER)",
                    {Text(name), Text(kVersion), Text(KeyOf(before)), Text(absl::StrCat(limit))}));
  std::vector<std::string> summaries;
  summaries.reserve(rows.size());
  for (Row& row : rows) summaries.push_back(std::move(row[0]));
  return summaries;
}

absl::Status CopyNotes(Connection& source, Connection& target, const std::string& name) {
  IRD_ASSIGN_OR_RETURN(
      const Rows rows,
      SelectChecked(source, "SELECT value, checksum, kind, key FROM ird_notes WHERE name = $1",
                    {Text(name)}));
  for (const Row& row : rows) IRD_RETURN_IF_ERROR(PutNote(target, name, row[2], row[3], row[0]));
  return absl::OkStatus();
}

}  // namespace ird::store
