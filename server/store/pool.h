// A bounded set of connections, opened as needed, that rides out a restart of the database.
#pragma once

#include <memory>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/store/database.h"

namespace ird::store {

class Pool {
 public:
  Pool(Database& database, int size) : database_(database), vacancies_(size) {}

  // Runs `work` with exclusive use of a connection. If the link breaks in the first seconds of an
  // outage, `work` runs again on a new one. Later in the outage it fails at once, so that calls do
  // not pile up.
  absl::Status With(const Context& context, absl::FunctionRef<absl::Status(Connection&)> work);

 private:
  // Takes a vacancy, and returns an idle connection or null.
  absl::StatusOr<std::unique_ptr<Connection>> Take(const Context& context);
  // Gives the vacancy back. Returns when the outage began if `lost`, and otherwise InfiniteFuture.
  absl::Time Return(std::unique_ptr<Connection> connection, bool lost);
  bool Vacant() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return vacancies_ > 0; }

  Database& database_;
  absl::Mutex mutex_;
  int vacancies_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
  absl::Time down_since_ ABSL_GUARDED_BY(mutex_) = absl::InfiniteFuture();
};

}  // namespace ird::store
