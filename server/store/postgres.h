// A store in PostgreSQL, which any number of servers may share.
#pragma once

#include <memory>
#include <string>

#include "server/store/database.h"

namespace ird::store {

// `uri` without its password or options. A refusal never quotes it.
absl::StatusOr<std::string> DescribePostgres(const std::string& uri);

absl::StatusOr<std::unique_ptr<Database>> PostgresDatabase(const std::string& uri);

}  // namespace ird::store
