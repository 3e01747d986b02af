#include "server/fleet/fleet.h"

#include <sys/resource.h>

#include <algorithm>

#include "absl/random/random.h"
#include "server/admission/heap.h"
#include "server/catalog/records.h"
#include "server/convert/time.h"
#include "server/operations/log.h"

namespace ird::server {
namespace {

// A change must reach every robot within a second, which includes the time to prepare its map.
constexpr absl::Duration kPollInterval = absl::Milliseconds(200);
constexpr absl::Duration kJobInterval = absl::Milliseconds(50);
constexpr absl::Duration kWriteInterval = absl::Milliseconds(500);
constexpr absl::Duration kStoreTimeout = absl::Seconds(2);
constexpr absl::Duration kJobTimeout = absl::Seconds(30);
constexpr size_t kMostJobs = 1024;
constexpr int kMostJobsPerRobot = 32;
constexpr int kJobNiceness = 10;

}  // namespace

Fleet::Fleet(Backend& backend)
    : backend_(backend),
      replica_(absl::StrCat(absl::Hex(absl::Uniform<uint64_t>(absl::BitGen())))) {}

Fleet::~Fleet() {
  stop_.Notify();
  threads_.clear();
}

void Fleet::Start() {
  const auto every = [this](absl::Duration interval, auto work) {
    threads_.emplace_back([=, this] {
      while (!stop_.WaitForNotificationWithTimeout(interval)) work();
    });
  };
  every(kPollInterval, [this] { Poll(); });
  every(kJobInterval, [this] { RunJobs(); });
  every(kWriteInterval, [this] {
    WriteJournal(TimeoutContext(kStoreTimeout));
    WriteRosters();
  });
}

Context Fleet::TimeoutContext(absl::Duration timeout) const {
  return {.interrupt = [this, deadline = absl::Now() + timeout] {
    return absl::Now() < deadline && !stop_.HasBeenNotified()
               ? absl::OkStatus()
               : absl::UnavailableError("it took too long");
  }};
}

absl::StatusOr<std::shared_ptr<Deployed>> Fleet::Find(Call& call, const std::string& name,
                                                      absl::string_view field) {
  IRD_RETURN_IF_ERROR(kDeployments.CheckName(name, field));
  std::call_once(started_, &Fleet::Start, this);
  std::shared_ptr<Deployed> deployed;
  {
    const absl::MutexLock lock(&mutex_);
    std::shared_ptr<Deployed>& known = deployed_[name];
    if (known == nullptr) known = std::make_shared<Deployed>(name);
    deployed = known;
  }
  const Deployed::Head head = deployed->head();
  const absl::Duration age = absl::Now() - head.confirmed;
  const bool has_fallback = head.deployment != nullptr && age <= backend_.store_watch.grace();
  const absl::Status status = has_fallback
                                  ? deployed->Refresh(backend_.store, FailFastContext(call))
                                  : call.WithStore([&](Store& store, const Context& context) {
                                      return deployed->Refresh(store, context);
                                    });
  if (!has_fallback || !absl::IsUnavailable(status)) IRD_RETURN_IF_ERROR(status);
  if (!status.ok()) call.unconfirmed_seconds = absl::ToDoubleSeconds(age);
  return deployed;
}

void Fleet::Note(const std::string& name, std::shared_ptr<const v1::Deployment> deployment) {
  const absl::MutexLock lock(&mutex_);
  const auto found = deployed_.find(name);
  const absl::Time made = deployment != nullptr ? ToTime(deployment->update_time()) : absl::Now();
  if (found != deployed_.end()) found->second->Note(std::move(deployment), made);
}

std::vector<std::shared_ptr<Deployed>> Fleet::All() const {
  std::vector<std::shared_ptr<Deployed>> all;
  const absl::MutexLock lock(&mutex_);
  all.reserve(deployed_.size());
  for (const auto& [name, deployed] : deployed_) all.push_back(deployed);
  return all;
}

void Fleet::Poll() {
  {
    const absl::MutexLock lock(&mutex_);
    std::erase_if(deployed_, [](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->head().deployment == nullptr;
    });
  }
  // A deployment that only `deployed_` and All() hold has no stream. It is refreshed less often,
  // only as a fallback for outages.
  constexpr absl::Duration kIdleInterval = absl::Seconds(10);
  for (const auto& deployed : All()) {
    if (deployed.use_count() > 2 || absl::Now() - deployed->head().confirmed > kIdleInterval)
      deployed->Refresh(backend_.store, TimeoutContext(kStoreTimeout)).IgnoreError();
  }
}

void Fleet::EnqueueAnalysis(AnalysisJob job) {
  const absl::MutexLock lock(&mutex_);
  int own = 0;
  for (AnalysisJob& waiting : jobs_) {
    if (waiting.trip == job.trip) return std::swap(waiting, job);
    own += int{waiting.robot == job.robot};
  }
  if (own < kMostJobsPerRobot && jobs_.size() < kMostJobs) jobs_.push_back(std::move(job));
}

void Fleet::RunJobs() {
  setpriority(PRIO_PROCESS, 0, kJobNiceness);  // On Linux, this affects only this thread.
  while (true) {
    AnalysisJob job;
    {
      const absl::MutexLock lock(&mutex_);
      running_job_ = !jobs_.empty() && !stop_.HasBeenNotified();
      if (!running_job_) return;
      job = std::move(jobs_.front());
      jobs_.pop_front();
    }
    Call call(backend_, TimeoutContext(kJobTimeout).interrupt);
    absl::StatusOr<JournalEntries> entries;
    try {
      entries = job.run(call);
    } catch (const std::exception& error) {
      entries = absl::InternalError(error.what());
    }
    PromiseHeap(0);
    if (!entries.ok()) {
      Log(LogLevel::kInfo, "trip not examined",
          {{"robot", job.robot}, {"message", entries.status().message()}});
      continue;
    }
    for (v1::Encounter& encounter : entries->encounters) {
      encounter.mutable_visits(0)->set_robot(job.robot);
      encounter.mutable_visits(0)->set_trip(job.trip);
    }
    const absl::MutexLock lock(&mutex_);
    Unwritten& unwritten = unwritten_[job.uid];
    unwritten.deployed = job.deployed;
    unwritten.entries.Add(*std::move(entries));
  }
}

void Fleet::Flush(const Context& context) {
  for (const absl::Time deadline = absl::Now() + kStoreTimeout;
       absl::Now() < deadline && context.Check().ok(); absl::SleepFor(absl::Milliseconds(2))) {
    const absl::MutexLock lock(&mutex_);
    if (jobs_.empty() && !running_job_ && !writing_) break;
  }
  WriteJournal(context);
}

void Fleet::WriteJournal(const Context& context) {
  std::map<std::string, Unwritten> batch;
  {
    const absl::MutexLock lock(&mutex_);
    if (writing_ || unwritten_.empty()) return;
    writing_ = true;
    batch.swap(unwritten_);
  }
  std::erase_if(batch, [&](const auto& entry) {
    const auto& [uid, unwritten] = entry;
    const std::string& name = unwritten.deployed->name();
    const absl::StatusOr<std::vector<v1::Encounter>> added =
        AppendToJournal(backend_.store, {name, uid}, unwritten.entries, context);
    for (const v1::Encounter& encounter : added.value_or(std::vector<v1::Encounter>())) {
      ++unwritten.deployed->encounter_count;
      Log(LogLevel::kWarning, "encounter",
          {{"deployment", name},
           {"id", encounter.id()},
           {"robot", encounter.visits(0).robot()},
           {"outcome", encounter.visits(0).stopped() ? "stopped" : "diverted"},
           {"message", encounter.reason()}});
    }
    return added.ok() || absl::IsNotFound(added.status());
  });
  const absl::MutexLock lock(&mutex_);
  writing_ = false;
  batch.swap(unwritten_);  // Failed writes go before what has been added since.
  for (auto& [uid, later] : batch) {
    unwritten_[uid].deployed = later.deployed;
    unwritten_[uid].entries.Add(std::move(later.entries));
  }
}

void Fleet::WriteRosters() {
  for (const auto& deployed : All()) {
    const std::shared_ptr<const v1::Deployment> head = deployed->head().deployment;
    const std::vector<v1::RobotStatus> robots = deployed->roster.List();
    if (head == nullptr || (robots.empty() && !rostered_.contains(head->name()))) continue;
    const bool stored = StoreRoster(backend_.store, {head->name(), head->uid()}, replica_, robots,
                                    TimeoutContext(kStoreTimeout))
                            .ok();
    rostered_.insert(head->name());
    if (stored && robots.empty()) rostered_.erase(head->name());
  }
}

absl::StatusOr<std::vector<v1::RobotStatus>> Fleet::Robots(Call& call,
                                                           const Deployed& deployed) const {
  IRD_ASSIGN_OR_RETURN(std::vector<v1::RobotStatus> robots,
                       call.WithStore([&](Store& store, const Context& context) {
                         return ReadOtherRosters(store, deployed.name(), replica_, context);
                       }));
  std::ranges::move(deployed.roster.List(), std::back_inserter(robots));
  std::ranges::stable_sort(robots, {}, &v1::RobotStatus::robot);
  return robots;
}

}  // namespace ird::server
