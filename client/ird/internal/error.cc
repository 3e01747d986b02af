#include "ird/error.h"

#include "base/status.h"

namespace ird {

v1::Error ErrorOf(const absl::Status& status) {
  v1::Error error;
  error.ParseFromString(PayloadOf(status, kErrorKey));
  error.set_reason(PayloadOf(status, kReasonKey));
  if (error.reason().empty()) error.set_reason(absl::StatusCodeToString(status.code()));
  error.set_field(PayloadOf(status, kFieldKey));
  error.set_message(std::string(status.message()));
  return error;
}

}  // namespace ird
