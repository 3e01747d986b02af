#include "server/store/pool.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "base/status.h"

namespace ird::store {
namespace {

constexpr absl::Duration kPollInterval = absl::Milliseconds(10);
constexpr absl::Duration kLongestRestart = absl::Seconds(5);
constexpr absl::Duration kRetryPause = absl::Milliseconds(50);

}  // namespace

absl::Status Pool::With(const Context& context, absl::FunctionRef<absl::Status(Connection&)> work) {
  absl::Time down_since = absl::InfiniteFuture();
  while (true) {
    absl::Status status;
    {
      IRD_ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Take(context));
      bool lost = false;
      // A Cleanup, so that it runs even if a large record makes `work` throw std::bad_alloc.
      const absl::Cleanup give_back = [&] {
        down_since = std::min(down_since, Return(std::move(connection), lost));
      };
      if (connection == nullptr) {
        auto opened = database_.Connect(context);
        status = opened.status();
        if (opened.ok()) connection = *std::move(opened);
      }
      if (status.ok()) {
        connection->Lend(&context);
        status = work(*connection);
      }
      lost = connection ? !status.ok() && connection->Lost() : absl::IsUnavailable(status);
      if (!lost) return status;
    }
    if (absl::Now() - down_since > kLongestRestart) return status;
    absl::SleepFor(kRetryPause);
  }
}

absl::StatusOr<std::unique_ptr<Connection>> Pool::Take(const Context& context) {
  while (true) {
    IRD_RETURN_IF_ERROR(context.Check());
    if (mutex_.LockWhenWithTimeout(absl::Condition(this, &Pool::Vacant), kPollInterval)) break;
    mutex_.Unlock();
  }
  --vacancies_;
  std::unique_ptr<Connection> connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  mutex_.Unlock();
  return connection;
}

absl::Time Pool::Return(std::unique_ptr<Connection> connection, bool lost) {
  if (connection) connection->Lend(nullptr);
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
