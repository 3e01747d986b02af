#include "ird/internal/connection.h"

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "ird/error.h"
#include "ird/internal/credentials.h"

namespace ird {
namespace {

constexpr absl::Duration kFirstPause = absl::Milliseconds(20);
constexpr absl::Duration kLongestPause = absl::Milliseconds(500);
// How long to wait for the answer to a ping, or for a new connection. While no call is waiting,
// gRPC reads its sockets only every five seconds, so a shorter limit would make an idle client drop
// healthy connections.
constexpr int kLinkTimeoutMilliseconds = 6000;

grpc::ChannelArguments Arguments(const ClientOptions& options) {
  const int keepalive =
      absl::ToInt64Milliseconds(std::clamp(options.keepalive, absl::Seconds(1), absl::Hours(24)));
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_MAX_METADATA_SIZE, 1 << 20);  // Error messages travel as metadata.
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kLinkTimeoutMilliseconds);
  // Later releases of gRPC use this in place of the keepalive timeout.
  arguments.SetInt("grpc.http2.ping_timeout_ms", kLinkTimeoutMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC's default backoff grows to two minutes, during which a robot would stand still.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Despite its name, this is how long an attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kLinkTimeoutMilliseconds);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);  // Retry() does that, for streams too.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, !IsLoopback(options.address));
  return arguments;
}

bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || (!status.ok() && ErrorOf(status).has_retry_delay());
}

}  // namespace

absl::Status ToStatus(const grpc::Status& status) {
  absl::Status converted(static_cast<absl::StatusCode>(status.error_code()),
                         status.error_message());
  if (status.ok()) return converted;
  v1::Status details;
  details.ParseFromString(status.error_details());
  for (const v1::Status::Detail& detail : details.details()) {
    v1::Error error;
    if (detail.type_url() != kErrorKey || !error.ParseFromString(detail.value())) continue;
    converted = With(With(Because(error.reason(), converted), kFieldKey, error.field()), kErrorKey,
                     detail.value());
  }
  return converted;
}

absl::StatusOr<std::shared_ptr<const Connection>> Connection::Open(const ClientOptions& options) {
  if (options.address.empty()) return Invalid("address", "must not be empty");

  IRD_ASSIGN_OR_RETURN(Credentials credentials, ReadCredentials(options));
  const auto transport =
      credentials.tls
          ? grpc::SslCredentials({credentials.authorities, credentials.key, credentials.chain})
          : grpc::InsecureChannelCredentials();
  return std::make_shared<const Connection>(
      options, grpc::CreateCustomChannel(options.address, transport, Arguments(options)),
      std::move(credentials.token));
}

Connection::Connection(const ClientOptions& options, std::shared_ptr<grpc::Channel> channel,
                       std::string token)
    : address_(options.address),
      retry_for_(options.retry_for),
      token_(std::move(token)),
      channel_(std::move(channel)),
      stub_(v1::IrdService::NewStub(channel_)) {}

std::unique_ptr<grpc::ClientContext> Connection::NewContext(absl::Time deadline) const {
  auto context = std::make_unique<grpc::ClientContext>();
  context->set_deadline(absl::ToChronoTime(deadline));
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  return context;
}

// A call on a failed channel returns without reading a socket, so it is this wait that lets a new
// connection get through its handshake.
void Connection::Pause(absl::Duration pause) const {
  if (channel_->GetState(false) == GRPC_CHANNEL_READY) {
    absl::SleepFor(pause);
  } else {
    channel_->WaitForConnected(absl::ToChronoTime(absl::Now() + pause));
  }
}

absl::Status Connection::Retry(absl::Time deadline,
                               absl::FunctionRef<absl::Status()> attempt) const {
  absl::Status status = attempt();
  if (!IsTransient(status)) return status;

  const absl::Time give_up = std::min(deadline, absl::Now() + retry_for_);
  absl::BitGen random;  // Jitter, so that a fleet's robots do not all retry at once.
  // Unless the server names a delay, the first retry is at once: another replica may be ready.
  const auto delay = [&] { return 2 * absl::Seconds(ErrorOf(status).retry_delay()); };
  for (absl::Duration pause = delay(); IsTransient(status) && absl::Now() + pause < give_up;
       pause = std::max(std::clamp(2 * pause, kFirstPause, kLongestPause), delay())) {
    Pause(pause * absl::Uniform(random, 0.5, 1.0));
    status = attempt();
  }
  if (!absl::IsUnavailable(status) || status.GetPayload(kErrorKey)) return status;
  Pause(absl::Milliseconds(1));  // For callers whose deadlines leave no room for a pause.
  absl::string_view cause = status.message();
  constexpr absl::string_view kPreamble = "last error: ";
  if (const size_t at = cause.rfind(kPreamble); at != absl::string_view::npos) {
    cause.remove_prefix(at + kPreamble.size());
  }
  for (const char* code : {"UNKNOWN: ", "UNAVAILABLE: "}) cause = absl::StripPrefix(cause, code);
  return Because("NO_SERVER", absl::UnavailableError(absl::StrCat("cannot reach a server at ",
                                                                  address_, " (", cause, ")")));
}

}  // namespace ird
