// Checks a serialised request, and estimates its parsed size, before it is parsed.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"

namespace ird::server {

// Roughly the memory that `wire` will take as a `type`, which can be fifty times its length.
// Refuses fields that this release does not know: a plan that ignored one might not be safe.
absl::StatusOr<int64_t> ParsedBytes(absl::string_view wire,
                                    const google::protobuf::Descriptor& type);

}  // namespace ird::server
