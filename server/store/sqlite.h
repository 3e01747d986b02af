// A store in one SQLite file, or in memory.
#pragma once

#include <memory>
#include <string>

#include "server/store/database.h"

namespace ird::store {

std::unique_ptr<Database> SqliteDatabase(const std::string& path, Purpose purpose);

}  // namespace ird::store
