#include "server/admission/gate.h"

#include "absl/strings/str_cat.h"

namespace ird::server {

struct Gate::Waiter {
  absl::CondVar called;
  bool admitted = false;
};

absl::StatusOr<Gate::Turn> Gate::Enter(const Context& context) {
  absl::MutexLock lock(&mutex_);
  if (inside_ < places_) {
    ++inside_;
    return Turn(this);
  }
  if (std::ssize(queue_) >= queue_length_) {
    return absl::ResourceExhaustedError(absl::StrCat("the server is busy: it has ", inside_, " ",
                                                     name_, " running and ", queue_.size(),
                                                     " waiting; try again later"));
  }
  Waiter waiter;
  const auto place = queue_.insert(queue_.end(), &waiter);
  while (true) {
    waiter.called.WaitWithTimeout(&mutex_, absl::Milliseconds(50));
    if (waiter.admitted) return Turn(this);
    mutex_.Unlock();
    absl::Status interruption = context.Check();
    mutex_.Lock();
    if (waiter.admitted) return Turn(this);
    if (!interruption.ok()) {
      queue_.erase(place);
      return interruption;
    }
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
