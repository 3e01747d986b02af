// Keeps this server's view of deployments up to date, and records their robots' encounters, trips
// and positions in the store. It works on its own threads, so a control step never waits for the
// database.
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
  // A background job that works out which unfamiliar ground one trip of one robot met.
  struct AnalysisJob {
    std::shared_ptr<Deployed> deployed;
    std::string uid;  // The deployment's.
    std::string robot;
    uint64_t trip = 0;
    std::function<absl::StatusOr<JournalEntries>(Call&)> run;
  };

  explicit Fleet(Backend& backend);
  ~Fleet();

  // Returns the deployment, refreshed from the database or, during an outage, as last seen.
  // NOT_FOUND if there is none. A malformed name is INVALID_ARGUMENT on `field`.
  absl::StatusOr<std::shared_ptr<Deployed>> Find(Call& call, const std::string& name,
                                                 absl::string_view field);
  // Call this after this server changes a deployment, so that its own robots need not wait for the
  // next poll. `deployment` is null after a delete.
  void Note(const std::string& name, std::shared_ptr<const v1::Deployment> deployment);
  std::vector<std::shared_ptr<Deployed>> All() const;

  // Queues a job, replacing any waiting job for the same trip. The job is dropped if the queue, or
  // this robot's share of it, is full.
  void EnqueueAnalysis(AnalysisJob job);
  // Waits briefly for the queued jobs, and stores their results, so that a listing includes them.
  void Flush(const Context& context);

  // The deployment's robots on all replicas, in order of name.
  absl::StatusOr<std::vector<v1::RobotStatus>> Robots(Call& call, const Deployed& deployed) const;

 private:
  struct Unwritten {
    std::shared_ptr<Deployed> deployed;
    JournalEntries entries;
  };

  void Start();
  void Poll();
  void RunJobs();
  void WriteJournal(const Context& context);
  void WriteRosters();
  Context TimeoutContext(absl::Duration timeout) const;

  Backend& backend_;
  const std::string replica_;
  mutable absl::Mutex mutex_;
  std::map<std::string, std::shared_ptr<Deployed>> deployed_ ABSL_GUARDED_BY(mutex_);
  std::list<AnalysisJob> jobs_ ABSL_GUARDED_BY(mutex_);
  bool running_job_ ABSL_GUARDED_BY(mutex_) = false;
  std::map<std::string, Unwritten> unwritten_ ABSL_GUARDED_BY(mutex_);  // By the deployment's uid.
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  std::set<std::string> rostered_;  // Deployments for which the store may have a roster of ours.
  absl::Notification stop_;
  std::once_flag started_;
  std::vector<std::jthread> threads_;
};

}  // namespace ird::server
