// This server's view of one deployment: its latest known revision, and its robots here.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "ird/v1/deployment.pb.h"
#include "server/fleet/roster.h"
#include "server/store/store.h"

namespace ird::server {

class Deployed {
 public:
  struct Head {
    std::shared_ptr<const v1::Deployment> deployment;  // Null if there is none of that name.
    int64_t version = 0;
    // When the database was last known to agree.
    absl::Time confirmed = absl::InfinitePast();
  };

  explicit Deployed(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  Head head() const;
  // Increases whenever the head changes. It takes no lock, so every control step can check it.
  int64_t version() const { return version_.load(std::memory_order_acquire); }

  // Records the result of a read that began at `asked`, unless a newer result is already known. A
  // null `deployment` means that there is none.
  void Note(std::shared_ptr<const v1::Deployment> deployment, absl::Time asked);
  // Reads the deployment from the store and records the result, even if that is NOT_FOUND.
  absl::Status Refresh(Store& store, const Context& context);

  Roster roster;
  std::atomic<int64_t> encounter_count = 0;

 private:
  const std::string name_;
  mutable absl::Mutex mutex_;
  Head head_ ABSL_GUARDED_BY(mutex_);
  absl::Time changed_ ABSL_GUARDED_BY(mutex_);  // When the head was last replaced.
  std::atomic<int64_t> version_ = 0;
};

absl::StatusOr<v1::Deployment> ParseDeployment(const std::string& name, const std::string& summary);

}  // namespace ird::server
