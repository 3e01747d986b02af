// Times, between messages and Abseil.
#pragma once

#include "absl/time/clock.h"
#include "google/protobuf/timestamp.pb.h"

namespace ird::server {

inline absl::Time ToTime(const google::protobuf::Timestamp& message) {
  return absl::FromUnixSeconds(message.seconds()) + absl::Nanoseconds(message.nanos());
}

inline google::protobuf::Timestamp TimeMessage(absl::Time time = absl::Now()) {
  const timespec parts = absl::ToTimespec(time);
  google::protobuf::Timestamp message;
  message.set_seconds(parts.tv_sec);
  message.set_nanos(static_cast<int32_t>(parts.tv_nsec));
  return message;
}

}  // namespace ird::server
