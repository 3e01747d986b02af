// Tracks whether the database answers, and remembers the last uid of each name, so that robots can
// be served through an outage.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "server/store/store.h"

namespace ird::server {

// A background thread probes the database ten times a second, by looking up each remembered name in
// turn.
class StoreWatch {
 public:
  struct Confirmation {
    std::string uid;
    absl::Time time;
  };

  // Recall ignores a uid that was last confirmed more than `grace` ago.
  StoreWatch(Store& store, absl::Duration grace);
  ~StoreWatch();

  absl::Duration grace() const { return grace_; }
  std::optional<Confirmation> Recall(const std::string& name) const;
  // Records the result of a lookup of `name` that the database has just answered.
  void Note(const std::string& name, const absl::StatusOr<std::string>& uid);

  // How long ago the database last answered.
  absl::Duration silence() const;
  bool out() const { return out_; }
  int64_t outages() const { return outages_; }
  // UNAVAILABLE once an outage has lasted longer than a restart, so that calls stop waiting.
  absl::Status CheckOutage() const;

 private:
  void Watch();
  std::string NameAfter(const std::string& last) const;

  Store& store_;
  const absl::Duration grace_;
  mutable absl::Mutex mutex_;
  std::map<std::string, Confirmation> known_ ABSL_GUARDED_BY(mutex_);
  absl::Time answered_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> out_ = false;
  std::atomic<int64_t> outages_ = 0;
  absl::Notification stop_;
  std::thread thread_;
};

}  // namespace ird::server
