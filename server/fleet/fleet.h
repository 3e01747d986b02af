// Keeps this server's deployments up to date, and tells the store what their robots do. All of that
// happens on threads of its own, so a control step never waits for the database.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "server/call.h"
#include "server/fleet/deployed.h"
#include "server/fleet/journal.h"

namespace ird::server {

class Fleet {
 public:
  // Works out what one trip of one robot met.
  struct Inquiry {
    std::shared_ptr<Deployed> deployed;
    std::string uid;  // The deployment's.
    std::string robot;
    uint64_t trip = 0;
    std::function<absl::StatusOr<News>(Call&)> run;
  };

  explicit Fleet(Backend& backend);
  ~Fleet();

  // As the database has it or, during an outage, as it last had it. It has a head. A malformed name
  // is a fault of `field`.
  absl::StatusOr<std::shared_ptr<Deployed>> Find(Call& call, const std::string& name,
                                                 absl::string_view field);
  // After a change that this server made, so that its own robots hear at once. Null for a delete.
  void Note(const std::string& name, std::shared_ptr<const v1::Deployment> deployment);
  std::vector<std::shared_ptr<Deployed>> All() const;

  // It replaces one of the same trip that still waits. Past a bound for each robot, it is dropped.
  void Inquire(Inquiry inquiry);
  // Stores what has been asked so far, so that a listing has it.
  void CatchUp(const Context& context);

  // On every replica.
  absl::StatusOr<std::vector<v1::RobotStatus>> Robots(Call& call, const Deployed& deployed) const;

 private:
  struct Unwritten {
    std::shared_ptr<Deployed> deployed;
    News news;
  };

  void Start();
  void Poll();
  void RunInquiries();
  void WriteNews(const Context& context);
  void WriteRosters();
  Context ForAtMost(absl::Duration patience) const;

  Backend& backend_;
  const std::string replica_;
  mutable absl::Mutex mutex_;
  std::map<std::string, std::shared_ptr<Deployed>> deployed_ ABSL_GUARDED_BY(mutex_);
  std::list<Inquiry> inquiries_ ABSL_GUARDED_BY(mutex_);
  bool inquiring_ ABSL_GUARDED_BY(mutex_) = false;
  std::map<std::string, Unwritten> unwritten_ ABSL_GUARDED_BY(mutex_);  // By the deployment's uid.
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  std::set<std::string> rostered_;  // Deployments for which the store may have a roster of ours.
  absl::Notification stop_;
  std::once_flag started_;
  std::vector<std::jthread> threads_;
};

}  // namespace ird::server
