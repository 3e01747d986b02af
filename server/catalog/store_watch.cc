#include "server/catalog/store_watch.h"

#include "absl/time/clock.h"
#include "base/status.h"
#include "server/operations/log.h"

namespace ird::server {
namespace {

constexpr absl::Duration kProbeInterval = absl::Milliseconds(100);
constexpr absl::Duration kProbeTimeout = absl::Seconds(2);
constexpr absl::Duration kLongestRestart = absl::Seconds(5);
constexpr size_t kMostNames = 10'000;  // With this many, each name is confirmed every 17 minutes.

}  // namespace

StoreWatch::StoreWatch(Store& store, absl::Duration grace)
    : store_(store), grace_(grace), answered_(absl::Now()), thread_([this] { Watch(); }) {}

StoreWatch::~StoreWatch() {
  stop_.Notify();
  thread_.join();
}

std::optional<StoreWatch::Confirmation> StoreWatch::Recall(const std::string& name) const {
  const absl::MutexLock lock(&mutex_);
  const auto found = known_.find(name);
  if (found == known_.end() || absl::Now() - found->second.time > grace_) return std::nullopt;
  return found->second;
}

void StoreWatch::Note(const std::string& name, const absl::StatusOr<std::string>& uid) {
  if (!uid.ok() && !absl::IsNotFound(uid.status()) && !absl::IsDataLoss(uid.status())) return;
  const absl::MutexLock lock(&mutex_);
  answered_ = absl::Now();
  if (!uid.ok()) {
    known_.erase(name);
    return;
  }
  if (known_.size() == kMostNames && !known_.contains(name)) known_.erase(known_.begin());
  known_[name] = {*uid, answered_};
}

absl::Duration StoreWatch::silence() const {
  const absl::MutexLock lock(&mutex_);
  return absl::Now() - answered_;
}

absl::Status StoreWatch::CheckOutage() const {
  if (!out_ || silence() < kLongestRestart) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("the database has not answered for ", absl::ToInt64Seconds(silence()), " s"));
}

std::string StoreWatch::NameAfter(const std::string& last) const {
  const absl::MutexLock lock(&mutex_);
  const auto next = known_.upper_bound(last);
  return next != known_.end() ? next->first : "";
}

void StoreWatch::Watch() {
  for (std::string name; !stop_.WaitForNotificationWithTimeout(kProbeInterval);) {
    name = NameAfter(name);
    const Context context = {.interrupt = [&, deadline = absl::Now() + kProbeTimeout] {
      return absl::Now() < deadline && !stop_.HasBeenNotified()
                 ? absl::OkStatus()
                 : absl::UnavailableError("it does not answer");
    }};
    const absl::StatusOr<std::string> uid = store_.Uid(name, context);
    const double silent_seconds = absl::ToDoubleSeconds(silence());
    Note(name, uid);
    const bool out = absl::IsUnavailable(uid.status());
    if (stop_.HasBeenNotified() || out_.exchange(out) == out) continue;
    if (out) {
      ++outages_;
      Log(LogLevel::kError, "database out of reach", {{"message", uid.status().message()}});
    } else {
      Log(LogLevel::kWarning, "database back", {{"seconds", silent_seconds}});
    }
  }
}

}  // namespace ird::server
