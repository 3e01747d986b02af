#include "server/program/service.h"

#include <grpcpp/support/method_handler.h>

#include <chrono>

#include "absl/strings/match.h"
#include "server/operations/log.h"

namespace ird::server {
namespace {

using Clock = std::chrono::steady_clock;
using Metadata = grpc::AuthMetadataProcessor::InputMetadata;

// Asking gRPC whether a caller has gone costs a system call.
constexpr Clock::duration kPollInterval = std::chrono::milliseconds(2);
constexpr size_t kSmallResponseBytes = 1 << 16;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

bool IsStream(const Method& method) { return method.gate == &Backend::streams; }

absl::string_view View(const grpc::string_ref& text) { return {text.data(), text.size()}; }

std::optional<absl::string_view> Header(const Metadata& metadata, const char* name) {
  const auto found = metadata.find(name);
  if (found == metadata.end()) return std::nullopt;
  return View(found->second);
}

std::optional<absl::string_view> Subject(const grpc::AuthContext& peer) {
  const std::vector<grpc::string_ref> values =
      peer.FindPropertyValues(GRPC_X509_SUBJECT_PROPERTY_NAME);
  if (values.empty()) return std::nullopt;
  return View(values.front());
}

// Clients drop a status whose message, percent-encoded, is over 8 KiB.
std::string Shorten(absl::string_view message) {
  size_t length = 2000;
  if (message.size() <= length) return std::string(message);
  while (length > 0 && (message[length] & 0xC0) == 0x80) --length;  // Inside a UTF-8 character.
  return absl::StrCat(message.substr(0, length), "...");
}

// The two libraries number their codes alike.
grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), Shorten(status.message())};
}

LogLevel LevelOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  if (code == kInternal || code == kDataLoss || code == kUnknown) return LogLevel::kError;
  const bool operators_concern = code == kOk || code == kResourceExhausted ||
                                 code == kUnavailable || code == kDeadlineExceeded ||
                                 code == kUnauthenticated || code == kPermissionDenied;
  return operators_concern ? LogLevel::kWarning : LogLevel::kInfo;
}

class ReflectionGuard final : public grpc::AuthMetadataProcessor {
 public:
  explicit ReflectionGuard(const Credentials& credentials) : credentials_(credentials) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const Metadata& metadata, grpc::AuthContext* peer,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    if (!absl::StartsWith(Header(metadata, ":path").value_or(""), "/grpc.reflection.")) return {};
    return ToGrpc(
        credentials_.Authorize(Header(metadata, "authorization"), Subject(*peer), Role::kRobot));
  }

 private:
  const Credentials& credentials_;
};

}  // namespace

std::shared_ptr<grpc::AuthMetadataProcessor> GuardReflection(const Credentials& credentials) {
  return std::make_shared<ReflectionGuard>(credentials);
}

class Service::Caller final : public Exchange {
 public:
  Caller(Service& service, const Method& method, grpc::ServerContext& context, Stream& stream)
      : service_(service), method_(method), context_(context), stream_(stream) {}

  std::optional<absl::string_view> Read() override {
    grpc::ByteBuffer buffer;
    if (!stream_.Read(&buffer)) return std::nullopt;
    read_at_ = Clock::now();
    if (!buffer.TrySingleSlice(&request_).ok() && !buffer.DumpToSingleSlice(&request_).ok()) {
      return std::nullopt;
    }
    return absl::string_view(reinterpret_cast<const char*>(request_.begin()), request_.size());
  }

  void Release() override { request_ = grpc::Slice(); }

  bool Write(const google::protobuf::Message& response, bool last) override {
    const size_t size = response.ByteSizeLong();
    grpc_slice bytes = grpc_slice_malloc(size);
    response.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
    const grpc::Slice slice(bytes, grpc::Slice::STEAL_REF);
    // A small last response goes out with the status. A large one is waited for here, where its
    // memory is still reserved.
    grpc::WriteOptions options;
    if (last && size <= kSmallResponseBytes) options.set_last_message();
    const bool sent = stream_.Write(grpc::ByteBuffer(&slice, 1), options);
    if (IsStream(method_)) {
      const double seconds = SecondsSince(read_at_);
      service_.metrics_.TimeControlStep(seconds);
      service_.Report(method_, context_, absl::OkStatus(), seconds);
    }
    return sent;
  }

  // For any thread. One at a time asks gRPC, which lets only a few wait on a call at once.
  absl::Status Interruption() {
    const Clock::time_point now = Clock::now();
    if (now >= next_poll_.load() && !polling_.test_and_set()) {
      if (code_ == absl::StatusCode::kOk) code_ = Poll();
      next_poll_ = now + kPollInterval;
      polling_.clear();
    }
    const absl::StatusCode code = code_;
    if (code == absl::StatusCode::kOk) return absl::OkStatus();
    return {code, code == absl::StatusCode::kCancelled ? "the call was cancelled"
                                                       : "the caller's deadline has passed"};
  }

 private:
  absl::StatusCode Poll() const {
    // The caller's own timer starts a little before ours, and cancels the call when it fires.
    const auto left = context_.deadline() - std::chrono::system_clock::now();
    const bool cancelled = context_.IsCancelled();
    if (left <= std::chrono::milliseconds(cancelled ? 20 : 0)) {
      return absl::StatusCode::kDeadlineExceeded;
    }
    return cancelled ? absl::StatusCode::kCancelled : absl::StatusCode::kOk;
  }

  Service& service_;
  const Method& method_;
  grpc::ServerContext& context_;
  Stream& stream_;
  grpc::Slice request_;
  Clock::time_point read_at_;
  std::atomic<Clock::time_point> next_poll_ = Clock::now() + kPollInterval;
  std::atomic_flag polling_;
  std::atomic<absl::StatusCode> code_ = absl::StatusCode::kOk;
};

Service::Service(Backend& backend, const Credentials& credentials, Metrics& metrics,
                 double slow_call_seconds)
    : backend_(backend),
      credentials_(credentials),
      metrics_(metrics),
      slow_call_seconds_(slow_call_seconds) {
  using grpc::internal::RpcServiceMethod;
  using Handler = grpc::internal::BidiStreamingHandler<Service, grpc::ByteBuffer, grpc::ByteBuffer>;
  paths_.reserve(Methods().size());
  for (const Method& method : Methods()) {
    const auto serve = [&method](Service* service, grpc::ServerContext* context, Stream* stream) {
      return service->Serve(method, *context, *stream);
    };
    paths_.push_back(absl::StrCat("/", kServiceName, "/", method.name));
    AddMethod(new RpcServiceMethod(paths_.back().c_str(), RpcServiceMethod::BIDI_STREAMING,
                                   new Handler(serve, this)));
  }
}

grpc::Status Service::Serve(const Method& method, grpc::ServerContext& context, Stream& stream) {
  const Clock::time_point start = Clock::now();
  const bool counted = !IsStream(method);
  calls_in_progress_ += counted;
  absl::Status status = credentials_.Authorize(Header(context.client_metadata(), "authorization"),
                                               Subject(*context.auth_context()), method.role);
  if (status.ok()) {
    Caller caller(*this, method, context, stream);
    try {
      Call call(backend_, [&caller] { return caller.Interruption(); });
      status = method.serve(call, caller);
    } catch (const std::bad_alloc&) {
      status = absl::ResourceExhaustedError("the server ran out of memory; try again later");
    } catch (const std::exception& error) {
      status = absl::InternalError(error.what());
    }
  }
  calls_in_progress_ -= counted;

  const double seconds = SecondsSince(start);
  metrics_.CountCall(method.name, status.code());
  if (counted) metrics_.TimeCall(method.name, seconds);
  if (counted || !status.ok()) Report(method, context, status, seconds);
  return ToGrpc(status);
}

void Service::Report(const Method& method, const grpc::ServerContext& context,
                     const absl::Status& status, double seconds) const {
  if (status.ok() && seconds < slow_call_seconds_) return;
  Log(LevelOf(status.code()), status.ok() ? "slow call" : "failed call",
      {{"method", method.name},
       {"code", absl::StatusCodeToString(status.code())},
       {"seconds", seconds},
       {"peer", context.peer()},
       {"subject", Subject(*context.auth_context()).value_or("")},
       {"message", Shorten(status.message())}});
}

}  // namespace ird::server
