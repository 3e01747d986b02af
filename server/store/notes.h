// The SQL for what is kept beside a record: its notes, and its earlier versions. Callers supply the
// transaction.
#pragma once

#include <string>
#include <vector>

#include "server/store/database.h"
#include "server/store/store.h"

namespace ird::store {

absl::StatusOr<Notes> SelectNotes(Connection& connection, const std::string& name,
                                  const std::string& kind);
// Writes only the difference.
absl::Status UpdateNotes(Connection& connection, const std::string& name, const std::string& kind,
                         const Notes& before, const Notes& after);

absl::Status InsertVersion(Connection& connection, const std::string& name, int64_t version,
                           const std::string& summary);
absl::StatusOr<std::vector<std::string>> SelectVersions(Connection& connection,
                                                        const std::string& name, int64_t before,
                                                        int limit);

// Copies the notes of every kind, and the earlier versions.
absl::Status CopyNotes(Connection& source, Connection& target, const std::string& name);

}  // namespace ird::store
