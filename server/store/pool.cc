#include "server/store/pool.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "base/status.h"

namespace ird::store {
namespace {

constexpr absl::Duration kLongestQueue = absl::Seconds(60);
constexpr absl::Duration kLongestRestart = absl::Seconds(5);
constexpr absl::Duration kRetryPause = absl::Milliseconds(50);

}  // namespace

absl::Status Pool::With(absl::FunctionRef<absl::Status(Connection&)> work) {
  absl::Time down_since = absl::InfiniteFuture();
  while (true) {
    absl::Status status;
    {
      IRD_ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Take());
      bool lost = false;
      // Also when a large record makes `work` throw std::bad_alloc.
      const absl::Cleanup give_back = [&] {
        down_since = std::min(down_since, Return(std::move(connection), lost));
      };
      if (connection == nullptr) {
        auto opened = database_.Connect();
        status = opened.status();
        if (opened.ok()) connection = *std::move(opened);
      }
      if (status.ok()) status = work(*connection);
      lost = connection ? !status.ok() && connection->Lost() : absl::IsUnavailable(status);
      if (!lost) return status;
    }
    if (absl::Now() - down_since > kLongestRestart) return status;
    absl::SleepFor(kRetryPause);
  }
}

absl::StatusOr<std::unique_ptr<Connection>> Pool::Take() {
  const absl::MutexLock lock(&mutex_);
  if (!Vacant() && !mutex_.AwaitWithTimeout(absl::Condition(this, &Pool::Vacant), kLongestQueue)) {
    return absl::UnavailableError("the store is busy; try again");
  }
  --vacancies_;
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

absl::Time Pool::Return(std::unique_ptr<Connection> connection, bool lost) {
  const absl::MutexLock lock(&mutex_);
  ++vacancies_;
  if (lost) {
    idle_.clear();  // What broke one link has most likely broken them all.
    return down_since_ = std::min(down_since_, absl::Now());
  }
  if (connection && connection->Reusable()) idle_.push_back(std::move(connection));
  return down_since_ = absl::InfiniteFuture();
}

}  // namespace ird::store
