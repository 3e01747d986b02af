#include "server/convert/error.h"

#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "base/status.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

// Clients drop trailers of over 8 KiB. The message appears in them twice, percent-encoded and in
// base 64, and the field appears twice too.
constexpr size_t kMostMessageBytes = 1000;
constexpr size_t kMostFieldBytes = 300;
constexpr size_t kMostErrorBytes = 1500;

std::string Shorten(absl::string_view text, size_t length) {
  if (text.size() <= length) return std::string(text);
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;  // Inside a UTF-8 character.
  return absl::StrCat(text.substr(0, length), "...");
}

}  // namespace

absl::Status At(absl::Status status, const Grid& grid, int state) {
  v1::Error place;
  WritePlace(grid, state, place);
  return With(std::move(status), kErrorKey, place.SerializeAsString());
}

v1::Error ToError(const absl::Status& status) {
  constexpr int kUnavailableMilliseconds = 20;
  v1::Error error;
  error.ParseFromString(PayloadOf(status, kErrorKey));
  error.set_reason(PayloadOf(status, kReasonKey));
  if (error.reason().empty()) error.set_reason(absl::StatusCodeToString(status.code()));
  error.set_field(Shorten(PayloadOf(status, kFieldKey), kMostFieldBytes));
  if (int delay = 0; absl::SimpleAtoi(PayloadOf(status, kRetryKey), &delay)) {
    error.set_retry_delay(delay / 1000.0);
  } else if (absl::IsUnavailable(status)) {
    error.set_retry_delay(kUnavailableMilliseconds / 1000.0);
  }
  for (std::string& name : FeaturesOf(status)) {
    if (error.ByteSizeLong() + name.size() < kMostErrorBytes) error.add_features(std::move(name));
  }
  error.set_message(Shorten(status.message(), kMostMessageBytes));
  return error;
}

std::string ErrorDetails(absl::StatusCode code, v1::Error error) {
  v1::Status status;
  status.set_code(static_cast<int>(code));
  status.mutable_message()->swap(*error.mutable_message());
  const auto add = [&](absl::string_view package, const google::protobuf::Message& message) {
    v1::Status::Detail& detail = *status.add_details();
    detail.set_type_url(
        absl::StrCat("type.googleapis.com/", package, ".", message.GetDescriptor()->name()));
    detail.set_value(message.SerializeAsString());
  };
  v1::ErrorInfo info;
  info.set_reason(error.reason());
  info.set_domain("ird");
  add("google.rpc", info);
  if (!error.field().empty()) {
    v1::BadRequest request;
    request.add_field_violations()->set_field(error.field());
    add("google.rpc", request);
  }
  if (error.has_retry_delay()) {
    const timespec delay = absl::ToTimespec(absl::Seconds(error.retry_delay()));
    v1::RetryInfo retry;
    retry.mutable_retry_delay()->set_seconds(delay.tv_sec);
    retry.mutable_retry_delay()->set_nanos(delay.tv_nsec);
    add("google.rpc", retry);
  }
  add("ird.v1", error);
  return status.SerializeAsString();
}

}  // namespace ird::server
