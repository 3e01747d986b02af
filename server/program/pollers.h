// The threads that take events from gRPC, as leaders and followers (Schmidt et al. 2000).
#pragma once

#include <grpcpp/completion_queue.h>

#include <atomic>

#include "absl/synchronization/mutex.h"

namespace ird::server {

// A leader handles each event itself, so a quick one costs no change of thread. Before anything
// slow it hands the lead to a follower, which is started if none is idle. So there is a thread for
// each request being answered, and none for a stream that waits for its robot.
class Pollers {
 public:
  class Lead {
   public:
    explicit Lead(Pollers& pollers) : pollers_(pollers) {}

    // Passes the lead to a follower. Any thread may call this, any number of times. False if no
    // thread could be started.
    bool HandOver();
    bool held() const { return held_; }

   private:
    Pollers& pollers_;
    std::atomic<bool> held_ = true;
  };

  // Every tag in the queue is one of these.
  class Event {
   public:
    virtual ~Event() = default;
    virtual void Handle(bool ok, Lead& lead) = 0;
  };

  Pollers(grpc::CompletionQueue& queue, int leaders);
  // Shuts the queue down, and waits for the threads.
  ~Pollers();

 private:
  bool Vacate();
  bool AwaitLead();
  void Poll();

  grpc::CompletionQueue& queue_;
  absl::Mutex mutex_;
  absl::CondVar vacated_;
  int vacancies_ ABSL_GUARDED_BY(mutex_) = 0;
  int followers_ ABSL_GUARDED_BY(mutex_) = 0;  // Idle, or about to be.
  int threads_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace ird::server
