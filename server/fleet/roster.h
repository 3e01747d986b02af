// The robots that have a stream on one deployment at this server.
#pragma once

#include <list>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "ird/v1/fleet.pb.h"

namespace ird::server {

class Roster {
 public:
  // Lists one robot in the roster for as long as this object lives. Each entry has its own lock, so
  // robots' steps never wait for each other.
  class Entry {
   public:
    Entry(Roster& roster, const std::string& robot);
    Entry(const Entry&) = delete;
    ~Entry();

    template <typename Edit>
    void Update(const Edit& edit) {
      const absl::MutexLock lock(&mutex_);
      edit(status_);
    }

   private:
    friend class Roster;

    Roster& roster_;
    std::list<Entry*>::iterator place_;
    absl::Mutex mutex_;
    v1::RobotStatus status_ ABSL_GUARDED_BY(mutex_);
  };

  std::vector<v1::RobotStatus> List() const;  // Only robots that have had a reply.

 private:
  mutable absl::Mutex mutex_;
  std::list<Entry*> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace ird::server
