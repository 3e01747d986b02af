// A counting semaphore with a bounded first-in, first-out queue. It limits how many calls of one
// kind run at once.
#pragma once

#include <list>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/compute/context.h"

namespace ird::server {

class Gate {
 public:
  struct Leave {
    void operator()(Gate* gate) const;
  };
  // A place inside, given up when this is destroyed.
  using Turn = std::unique_ptr<Gate, Leave>;

  // `name` says what is counted, in the plural.
  Gate(std::string name, int places, int queue_length)
      : name_(std::move(name)), places_(places), queue_length_(queue_length) {}

  // RESOURCE_EXHAUSTED at once if the queue is full. The wait ends if `context` is interrupted.
  absl::StatusOr<Turn> Enter(const Context& context);
  // For a caller that gave up its turn to wait for something else. It joins the front of the queue,
  // even a full one.
  absl::StatusOr<Turn> Return(const Context& context);

  const std::string& name() const { return name_; }
  int inside() const;
  int waiting() const;

 private:
  struct Waiter;

  absl::StatusOr<Turn> Wait(const Context& context, bool returning);

  const std::string name_;
  const int places_;
  const int queue_length_;
  mutable absl::Mutex mutex_;
  int inside_ ABSL_GUARDED_BY(mutex_) = 0;
  std::list<Waiter*> queue_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace ird::server
