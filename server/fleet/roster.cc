#include "server/fleet/roster.h"

namespace ird::server {

Roster::Entry::Entry(Roster& roster, const std::string& robot) : roster_(roster) {
  status_.set_robot(robot);
  const absl::MutexLock lock(&roster_.mutex_);
  place_ = roster_.entries_.insert(roster_.entries_.end(), this);
}

Roster::Entry::~Entry() {
  const absl::MutexLock lock(&roster_.mutex_);
  roster_.entries_.erase(place_);
}

std::vector<v1::RobotStatus> Roster::List() const {
  std::vector<v1::RobotStatus> robots;
  const absl::MutexLock lock(&mutex_);
  for (Entry* entry : entries_) {
    entry->Update([&](const v1::RobotStatus& status) {
      if (status.has_update_time()) robots.push_back(status);
    });
  }
  return robots;
}

}  // namespace ird::server
