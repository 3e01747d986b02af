// The memory that calls, streams and the cache may take between them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"

namespace ird::server {

class MemoryBudget;

// Bytes set aside until this is destroyed or assigned to.
class Reservation {
 public:
  Reservation() = default;

  int64_t bytes() const { return budget_ ? budget_.get_deleter().bytes : 0; }

 private:
  friend class MemoryBudget;

  struct Release {
    int64_t bytes;
    void operator()(MemoryBudget* budget) const;
  };

  Reservation(MemoryBudget* budget, int64_t bytes) : budget_(budget, Release{bytes}) {}

  std::unique_ptr<MemoryBudget, Release> budget_;
};

// It only counts: callers estimate what they will allocate, and ask first.
class MemoryBudget {
 public:
  explicit MemoryBudget(int64_t limit) : limit_(limit) {}

  absl::StatusOr<Reservation> Reserve(int64_t bytes);
  // The refusal of a request that no wait would help.
  absl::Status TooLarge(int64_t bytes) const;

  int64_t limit() const { return limit_; }
  int64_t reserved() const { return reserved_; }

 private:
  friend class Reservation;

  const int64_t limit_;
  std::atomic<int64_t> reserved_ = 0;
};

}  // namespace ird::server
