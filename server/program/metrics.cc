#include "server/program/metrics.h"

#include <prometheus/gauge.h>

#include <ctime>

#include "absl/strings/str_cat.h"
#include "server/admission/heap.h"
#include "server/fleet/fleet.h"

namespace ird::server {
namespace {

prometheus::Histogram::BucketBoundaries Seconds() {
  return {1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300};
}

// The series that are read from the backend at each scrape.
class Gauges : public prometheus::Collectable {
 public:
  explicit Gauges(const Backend& backend) : backend_(backend) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    prometheus::Registry now;
    const auto set = [&](const char* name, const char* help, double value,
                         const prometheus::Labels& labels = {}) {
      prometheus::BuildGauge().Name(name).Help(help).Register(now).Add(labels).Set(value);
    };
    for (const Gate* gate : {&backend_.lookups, &backend_.plans, &backend_.writes,
                             &backend_.inferences, &backend_.preparations, &backend_.openings,
                             &backend_.streams, &backend_.uploads, &backend_.replans}) {
      set("ird_running", "Calls that have their turn.", gate->inside(), {{"kind", gate->name()}});
      set("ird_waiting", "Calls that wait for one.", gate->waiting(), {{"kind", gate->name()}});
    }
    set("ird_memory_reserved_bytes", "In use, as --memory counts it.", backend_.UsedBytes());
    set("ird_memory_limit_bytes", "The most that may be in use.", backend_.capacity.memory_bytes);
    set("ird_cache_bytes", "The cache's part of what is in use.", backend_.cache.bytes());
    set("ird_store_up", "Whether the database answers.", backend_.store_watch.out() ? 0 : 1);
    set("ird_threads", "The size of the compute pool.", backend_.capacity.threads);
    set("process_resident_memory_bytes", "Resident memory.", ResidentBytes());
    const auto count = [&](const char* name, const char* help, double value,
                           const prometheus::Labels& labels = {}) {
      prometheus::BuildCounter().Name(name).Help(help).Register(now).Add(labels).Increment(value);
    };
    for (const auto& deployed : backend_.fleet().All()) {
      const prometheus::Labels labels = {{"deployment", deployed->name()}};
      const std::vector<v1::RobotStatus> robots = deployed->roster.List();
      set("ird_robots", "With a stream on this server.", robots.size(), labels);
      set("ird_robots_fenced", "Those of them that unfamiliar ground has stopped.",
          std::ranges::count(robots, v1::Stop::REASON_UNFAMILIAR,
                             [](const v1::RobotStatus& robot) { return robot.stop().reason(); }),
          labels);
      count("ird_encounters_total", "New encounters that this server recorded.",
            deployed->encounter_count, labels);
    }
    count("ird_store_outages_total", "Times that the database stopped answering.",
          backend_.store_watch.outages());
    count("process_cpu_seconds_total", "Processor time.",
          static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    return now.Collect();
  }

 private:
  const Backend& backend_;
};

}  // namespace

Metrics::Metrics(const Backend& backend)
    : registry_(std::make_shared<prometheus::Registry>()),
      gauges_(std::make_shared<Gauges>(backend)),
      calls_(prometheus::BuildCounter()
                 .Name("ird_calls_total")
                 .Help("Calls and streams that have ended.")
                 .Register(*registry_)),
      call_seconds_(prometheus::BuildHistogram()
                        .Name("ird_call_seconds")
                        .Help("How long calls took, with their wait.")
                        .Register(*registry_)),
      control_step_seconds_(prometheus::BuildHistogram()
                                .Name("ird_control_step_seconds")
                                .Help("From a request on a stream to its response.")
                                .Register(*registry_)
                                .Add({}, Seconds())) {}

absl::StatusOr<Address> Metrics::Expose(Address address) {
  try {
    exposer_ = std::make_unique<prometheus::Exposer>(address.ToString());
  } catch (const std::runtime_error&) {
    return absl::UnavailableError(absl::StrCat("cannot serve metrics on ", address.ToString(),
                                               "; is another program using that port?"));
  }
  exposer_->RegisterCollectable(registry_);
  exposer_->RegisterCollectable(gauges_);
  address.port = exposer_->GetListeningPorts().front();
  return address;
}

void Metrics::CountCall(const std::string& method, absl::StatusCode code) {
  calls_.Add({{"method", method}, {"code", absl::StatusCodeToString(code)}}).Increment();
}

void Metrics::TimeCall(const std::string& method, double seconds) {
  call_seconds_.Add({{"method", method}}, Seconds()).Observe(seconds);
}

}  // namespace ird::server
