// The SQL that reads and writes records, the same for every database. Callers supply the
// transaction around any function that runs several statements.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/database.h"
#include "server/store/store.h"

namespace ird::store {

// Neither database checks its pages by default, and a flipped bit in a reward would steer a robot.
std::string Checksum(absl::string_view bytes);
absl::Status Damaged(absl::string_view name);

absl::StatusOr<std::string> SelectUid(Connection& connection, const std::string& name);
absl::StatusOr<Record> SelectSummary(Connection& connection, const std::string& name);
absl::StatusOr<Page> SelectPage(Connection& connection, const ListQuery& query);
absl::StatusOr<std::vector<std::string>> SelectNames(Connection& connection);

// These run several statements.
absl::StatusOr<Record> SelectRecord(Connection& connection, const std::string& name);
absl::Status InsertRecord(Connection& connection, const Record& record);
absl::Status DeleteRecord(Connection& connection, const std::string& name);
// Only the summary and the dependencies.
absl::Status UpdateRecord(Connection& connection, const Record& record);

}  // namespace ird::store
