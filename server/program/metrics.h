// What Prometheus scrapes. docs/operations.md lists the series.
#pragma once

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/address.h"
#include "server/backend.h"

namespace ird::server {

class Metrics {
 public:
  explicit Metrics(const Backend& backend);

  // Serves /metrics over HTTP, and returns the address with the port that it got.
  absl::StatusOr<Address> Expose(Address address);

  void CountCall(const std::string& method, absl::StatusCode code);
  void TimeCall(const std::string& method, double seconds);
  void TimeControlStep(double seconds) { control_step_seconds_.Observe(seconds); }

 private:
  std::shared_ptr<prometheus::Registry> registry_;
  std::shared_ptr<prometheus::Collectable> gauges_;
  prometheus::Family<prometheus::Counter>& calls_;
  prometheus::Family<prometheus::Histogram>& call_seconds_;
  prometheus::Histogram& control_step_seconds_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace ird::server
