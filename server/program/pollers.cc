#include "server/program/pollers.h"

#include <system_error>
#include <thread>

namespace ird::server {

bool Pollers::Lead::HandOver() {
  if (!held_ || !held_.exchange(false) || pollers_.Vacate()) return true;
  held_ = true;
  return false;
}

Pollers::Pollers(grpc::CompletionQueue& queue, int leaders) : queue_(queue) {
  for (int i = 0; i < leaders; ++i) Vacate();
}

Pollers::~Pollers() {
  queue_.Shutdown();
  const absl::MutexLock lock(&mutex_);
  mutex_.Await(absl::Condition(+[](int* threads) { return *threads == 0; }, &threads_));
}

// Offers a leader's place to a follower, starting one if none is idle. False if that fails.
bool Pollers::Vacate() {
  {
    const absl::MutexLock lock(&mutex_);
    if (followers_ <= vacancies_) {
      try {
        std::thread([this] { Poll(); }).detach();
      } catch (const std::system_error&) {
        return false;
      }
      ++threads_;
      ++followers_;
    }
    ++vacancies_;
  }
  vacated_.Signal();
  return true;
}

// Waits to become a leader. False if the thread should end instead. One idle follower is always
// kept.
bool Pollers::AwaitLead() {
  constexpr absl::Duration kLongestIdle = absl::Seconds(10);
  const absl::MutexLock lock(&mutex_);
  bool spare = false;
  while (vacancies_ == 0 && !closed_ && !spare) {
    spare = vacated_.WaitWithTimeout(&mutex_, kLongestIdle) && followers_ > 1;
  }
  --followers_;
  if (vacancies_ > 0 && !closed_) {
    --vacancies_;
    return true;
  }
  --threads_;
  return false;
}

void Pollers::Poll() {
  while (AwaitLead()) {
    Lead lead(*this);
    void* tag = nullptr;
    bool ok = false;
    while (lead.held() && queue_.Next(&tag, &ok)) static_cast<Event*>(tag)->Handle(ok, lead);
    const absl::MutexLock lock(&mutex_);
    ++followers_;
    if (lead.held()) {
      closed_ = true;
      vacated_.SignalAll();
    }
  }
}

}  // namespace ird::server
