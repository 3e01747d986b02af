// The store's tables, and the check that a database holds ones that this release understands.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/store/database.h"

namespace ird::store {

// Commits what `work` does, or rolls it back if it fails. `begin` is one of the dialect's.
absl::Status Transact(Connection& connection, const std::string& begin,
                      absl::FunctionRef<absl::Status()> work);

// FAILED_PRECONDITION unless `format` is this release's, or an earlier one.
absl::Status CheckFormat(int format);
absl::Status CheckFormat(Connection& connection);

// Makes the tables, or migrates them to kFormat. Call it inside a write transaction, so that a
// process killed half-way leaves the store as it was.
absl::Status EnsureTables(Connection& connection, const Dialect& dialect);

}  // namespace ird::store
