// Implements Store over any SQL Database.
#pragma once

#include <memory>

#include "server/store/database.h"
#include "server/store/store.h"

namespace ird::store {

absl::StatusOr<std::unique_ptr<Store>> OpenSqlStore(std::unique_ptr<Database> database);

}  // namespace ird::store
