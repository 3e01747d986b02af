#include "server/fleet/deployed.h"

#include "absl/time/clock.h"
#include "base/status.h"
#include "server/convert/time.h"

namespace ird::server {

Deployed::Head Deployed::head() const {
  const absl::MutexLock lock(&mutex_);
  return head_;
}

void Deployed::Note(std::shared_ptr<const v1::Deployment> deployment, absl::Time asked) {
  const absl::MutexLock lock(&mutex_);
  const v1::Deployment* known = head_.deployment.get();
  // Concurrent reads may finish out of order. But a read that began after the head was set is right
  // whatever its revision, as when the database has gone back to a backup.
  const bool is_news =
      known != nullptr && deployment != nullptr && known->uid() == deployment->uid()
          ? deployment->revision() > known->revision() ||
                (asked > changed_ &&
                 ToTime(deployment->update_time()) != ToTime(known->update_time()))
          : known != deployment.get() && asked >= head_.confirmed;
  head_.confirmed = std::max(head_.confirmed, asked);
  if (!is_news) return;
  changed_ = absl::Now();
  head_.deployment = std::move(deployment);
  version_.store(++head_.version, std::memory_order_release);
}

absl::Status Deployed::Refresh(Store& store, const Context& context) {
  const absl::Time asked = absl::Now();
  const absl::StatusOr<Record> record = store.Get(name_, Detail::kSummary, context);
  if (absl::IsNotFound(record.status())) Note(nullptr, asked);
  IRD_RETURN_IF_ERROR(record.status());
  IRD_ASSIGN_OR_RETURN(v1::Deployment deployment, ParseDeployment(name_, record->summary));
  Note(std::make_shared<v1::Deployment>(std::move(deployment)), asked);
  return absl::OkStatus();
}

absl::StatusOr<v1::Deployment> ParseDeployment(const std::string& name,
                                               const std::string& summary) {
  v1::Deployment deployment;
  if (deployment.ParseFromString(summary) && deployment.name() == name) return deployment;
  return absl::DataLossError(name + " is damaged in the store");
}

}  // namespace ird::server
