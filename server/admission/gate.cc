#include "server/admission/gate.h"

#include "base/status.h"

namespace ird::server {

struct Gate::Waiter {
  absl::CondVar called;
  bool admitted = false;
};

absl::StatusOr<Gate::Turn> Gate::Enter(const Context& context) { return Wait(context, false); }

absl::StatusOr<Gate::Turn> Gate::Return(const Context& context) { return Wait(context, true); }

absl::StatusOr<Gate::Turn> Gate::Wait(const Context& context, bool returning) {
  absl::MutexLock lock(&mutex_);
  if (inside_ < places_) {
    ++inside_;
    return Turn(this);
  }
  if (!returning && std::ssize(queue_) >= queue_length_) {
    return Busy("the server is busy: it has ", inside_, " ", name_, " running and ", queue_.size(),
                " waiting; try again later");
  }
  Waiter waiter;
  const auto place = queue_.insert(returning ? queue_.begin() : queue_.end(), &waiter);
  while (true) {
    mutex_.Unlock();
    absl::Status interruption = context.Check();
    mutex_.Lock();
    if (waiter.admitted) return Turn(this);
    if (!interruption.ok()) {
      queue_.erase(place);
      return interruption;
    }
    waiter.called.WaitWithTimeout(&mutex_, absl::Milliseconds(100));
    if (waiter.admitted) return Turn(this);
  }
}

// The place passes straight to the first in the queue, so a newcomer cannot overtake it.
void Gate::Leave::operator()(Gate* gate) const {
  absl::MutexLock lock(&gate->mutex_);
  if (gate->queue_.empty()) {
    --gate->inside_;
    return;
  }
  gate->queue_.front()->admitted = true;
  gate->queue_.front()->called.Signal();
  gate->queue_.pop_front();
}

int Gate::inside() const {
  absl::MutexLock lock(&mutex_);
  return inside_;
}

int Gate::waiting() const {
  absl::MutexLock lock(&mutex_);
  return static_cast<int>(queue_.size());
}

}  // namespace ird::server
