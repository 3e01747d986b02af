// Shows how far a long job has come, on standard error.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "ird/client.h"

namespace ird::cli {

// On a terminal, a bar that is wiped at the end; elsewhere, a line every five seconds. Jobs that
// end at once show nothing. Thread-safe.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();

  void Show(double fraction, const std::string& label);

 private:
  const bool terminal_;
  absl::Mutex mutex_;
  absl::Time next_ ABSL_GUARDED_BY(mutex_);
  bool drawn_ ABSL_GUARDED_BY(mutex_) = false;
};

// Creates a posterior, with a bar for the inference.
absl::StatusOr<v1::Posterior> InferWithProgress(const Client& client, const std::string& id,
                                                v1::Posterior posterior);

}  // namespace ird::cli
