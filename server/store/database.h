// What the store needs of a database: connections that run SQL, and the few statements in which
// dialects differ. A new kind of store implements these two classes and joins `Locate` in store.cc.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/compute/context.h"

namespace ird::store {

// Raise this, and add a step in schema.cc, whenever an older release would misread what we write.
inline constexpr int kFormat = 2;

// The value of a statement's $1, $2 and so on. Callers' data is never spliced into SQL.
struct Argument {
  absl::string_view value;
  bool binary = false;
};
inline Argument Text(absl::string_view value) { return {value, false}; }
inline Argument Bytes(absl::string_view value) { return {value, true}; }

using Arguments = std::initializer_list<Argument>;
using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

// Used by one thread at a time.
class Connection {
 public:
  virtual ~Connection() = default;

  // Until the next Lend, waits for the database end when `context` is interrupted. `context` may be
  // null, and must otherwise outlive that use of the connection.
  void Lend(const Context* context) { context_ = context; }
  const Context& context() const {
    static const Context patient;
    return context_ != nullptr ? *context_ : patient;
  }

  // Runs statements that take no arguments, and drops their rows.
  virtual absl::Status Execute(const std::string& script) = 0;
  // Runs one statement whose columns are text or bytes. It is prepared once per connection.
  virtual absl::StatusOr<Rows> Query(const char* sql, Arguments arguments) = 0;
  absl::Status Run(const char* sql, Arguments arguments) { return Query(sql, arguments).status(); }
  // The format of the store in the database, or 0 if there is none.
  virtual absl::StatusOr<int> Format() = 0;

  // Whether the operation that failed may succeed on a new connection, as when the link broke.
  virtual bool Lost() const = 0;
  virtual bool Reusable() const = 0;

 private:
  const Context* context_ = nullptr;
};

struct Dialect {
  std::string name_type;  // Text that sorts by its bytes.
  std::string bytes_type;
  std::string finish;      // SQL to run after the first tables are created.
  std::string set_format;  // Records the format $0.
  std::string begin_read;  // Starts a transaction that reads one snapshot.
  // Starts a transaction that keeps out other writers, of any process, but not readers.
  std::string begin_write;
};

enum class Purpose { kServe, kCopyFrom, kCopyTo };

class Database {
 public:
  virtual ~Database() = default;

  virtual const Dialect& dialect() const = 0;
  // How many connections may read alongside the one that writes. With 0, the writer also reads.
  virtual int readers() const = 0;
  // The connection is lent `context`.
  virtual absl::StatusOr<std::unique_ptr<Connection>> Connect(const Context& context) = 0;
  // Called once the database is known to hold a store that this release may change.
  virtual absl::Status Adopt(Connection& /*connection*/) { return absl::OkStatus(); }
};

}  // namespace ird::store
