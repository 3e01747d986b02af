#include "server/program/service.h"

#include <malloc.h>

#include <chrono>
#include <semaphore>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "server/admission/heap.h"
#include "server/convert/error.h"
#include "server/operations/log.h"

namespace ird::server {
namespace {

using Clock = std::chrono::steady_clock;
using Message = google::protobuf::Message;
using Metadata = grpc::AuthMetadataProcessor::InputMetadata;

// Reading a message of this size takes about as long as handing the lead over.
constexpr size_t kSmallRequestBytes = 1 << 10;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

absl::Status NoThread() { return Busy("the server can start no more threads; try again later"); }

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

// The two libraries number their codes alike.
grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  const v1::Error error = ToError(status);
  return {static_cast<grpc::StatusCode>(status.code()), error.message(),
          ErrorDetails(status.code(), error)};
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
  explicit ReflectionGuard(const CurrentCredentials& credentials) : credentials_(credentials) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const Metadata& metadata, grpc::AuthContext* peer,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    if (!absl::StartsWith(Header(metadata, ":path").value_or(""), "/grpc.reflection.")) return {};
    return ToGrpc(credentials_.get()->Authorize(Header(metadata, "authorization"), Subject(*peer),
                                                Role::kRobot));
  }

 private:
  const CurrentCredentials& credentials_;
};

}  // namespace

std::shared_ptr<grpc::AuthMetadataProcessor> GuardReflection(
    const CurrentCredentials& credentials) {
  return std::make_shared<ReflectionGuard>(credentials);
}

// One call. It deletes itself once gRPC has completed its last operation. Apart from the notice of
// the call's end, only one operation is outstanding at a time, so it needs no lock.
class Service::Rpc {
 public:
  // Waits for the next caller.
  explicit Rpc(Service& service)
      : service_(service), backend_(service.backend_), stream_(&context_) {
    ++service.rpcs_;
    context_.AsyncNotifyWhenDone(Expect(on_done_));
    grpc::ServerCompletionQueue* queue = service.queue_.get();
    service.generic_.RequestCall(&context_, &stream_, queue, queue, Expect(on_call_));
  }

 private:
  using Lead = Pollers::Lead;

  struct Tag final : Pollers::Event {
    Tag(Rpc* rpc, void (Rpc::*method)(bool, Lead&)) : rpc(rpc), method(method) {}

    void Handle(bool ok, Lead& lead) override {
      (rpc->*method)(ok, lead);
      if (--rpc->references_ > 0) return;
      std::atomic<int>& rpcs = rpc->service_.rpcs_;
      delete rpc;
      --rpcs;
    }

    Rpc* rpc;
    void (Rpc::*method)(bool, Lead&);
  };

  Pollers::Event* Expect(Tag& tag) {
    ++references_;
    return &tag;
  }

  void OnCall(bool ok, Lead& lead) {
    if (!ok) {
      --references_;  // A call that never began gets no notice of its end.
      return;
    }
    new Rpc(service_);
    began_ = Clock::now();
    absl::string_view name = context_.method();
    const bool ours = absl::ConsumePrefix(&name, absl::StrCat("/", kServiceName, "/"));
    const absl::Span<const Method> methods = Methods();
    method_ = std::ranges::find(methods, name, &Method::name);
    if (!ours || method_ == methods.end()) {
      method_ = nullptr;
      return stream_.Finish({grpc::UNIMPLEMENTED, "this server has no such method"},
                            Expect(on_finished_));
    }
    service_.calls_in_progress_ += int{!method_->is_stream()};
    ++backend_.calls;
    const absl::Status status = Guarded(lead, [&] { return Admit(); });
    status.ok() ? stream_.Read(&request_, Expect(on_read_)) : Finish(status);
  }

  absl::Status Admit() {
    IRD_RETURN_IF_ERROR(Authorize());
    call_.emplace(backend_, [this] { return Interruption(); });
    call_->caller = [this] { return Caller(); };
    if (method_->is_stream() || method_->is_upload()) {
      Gate& gate = method_->is_stream() ? backend_.streams : backend_.uploads;
      IRD_ASSIGN_OR_RETURN(turn_, gate.Enter(call_->context()));
    }
    if (method_->is_upload()) IRD_RETURN_IF_ERROR(AwaitRoomToArrive());
    responder_ = method_->open(*call_, [this](const Message& report) { Report(report); });
    return absl::OkStatus();
  }

  std::string Caller() const {
    const std::shared_ptr<const grpc::AuthContext> peer = context_.auth_context();
    if (const std::optional<absl::string_view> subject = Subject(*peer))
      return std::string(*subject);
    const std::string uri = context_.peer();  // As in "ipv6:%5B::1%5D:50000".
    const size_t host = uri.find(':') + 1;
    return absl::StrReplaceAll(uri.substr(host, uri.rfind(':') - host), {{"%5B", ""}, {"%5D", ""}});
  }

  absl::Status AwaitRoomToArrive() {
    // The only upload waits a short while at most, since a long inference may hold the memory.
    const auto may_wait = [&] { return backend_.requests > 0 && SecondsSince(began_) < 5; };
    while ((backend_.arriving++ > 0 || may_wait()) &&
           backend_.UsedBytes() > backend_.capacity.memory_bytes) {
      --backend_.arriving;
      IRD_RETURN_IF_ERROR(Interruption());
      absl::SleepFor(absl::Milliseconds(2));
    }
    arriving_ = true;
    return absl::OkStatus();
  }

  void LeaveTurn() {
    if (std::exchange(arriving_, false)) {
      // gRPC's buffers must be back with the kernel before the next upload takes their place.
      request_.Clear();
      if (ResidentBytes() > backend_.capacity.memory_bytes / 2) malloc_trim(0);
      --backend_.arriving;
    }
    turn_.reset();
  }

  // Checks the caller the first time, and again after each reload of the credentials.
  absl::Status Authorize() {
    const int version = service_.credentials_.version();
    if (std::exchange(authorized_version_, version) == version) return absl::OkStatus();
    return service_.credentials_.get()->Authorize(
        Header(context_.client_metadata(), "authorization"), Subject(*context_.auth_context()),
        method_->role);
  }

  void OnRead(bool ok, Lead& lead) {
    const Clock::time_point read_at = Clock::now();
    grpc::ByteBuffer reply;
    const absl::Status status = Guarded(lead, [&] {
      if (ok) return Answer(reply);
      IRD_RETURN_IF_ERROR(Interruption());
      return method_->is_stream() ? absl::OkStatus() : Invalid("request", "none arrived");
    });
    if (!ok || !status.ok()) return Finish(status);
    if (!method_->is_stream()) return Finish(status, &reply);
    const double seconds = SecondsSince(read_at);
    service_.metrics_.TimeControlStep(seconds);
    LogIfNotable(status, seconds);
    answered_ = true;
    stream_.Write(reply, Expect(on_written_));
  }

  absl::Status Answer(grpc::ByteBuffer& reply) {
    IRD_RETURN_IF_ERROR(Authorize());
    call_->MeterThisThread();
    if (!answered_ || request_.Length() > kSmallRequestBytes) IRD_RETURN_IF_ERROR(Interruption());
    std::string wire;
    {
      std::vector<grpc::Slice> slices;
      IRD_RETURN_IF_ERROR(call_->context().MakeRoom(request_.Length()));
      wire.reserve(request_.Length());
      request_.Dump(&slices);
      request_.Clear();
      for (grpc::Slice& slice : slices) {
        wire.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
        slice = {};
      }
    }
    if (method_->is_upload()) LeaveTurn();
    IRD_ASSIGN_OR_RETURN(const Message* response, responder_->Answer(std::move(wire)));
    return Serialize(*response, reply);
  }

  // Serialises into memory that we allocate, so that it counts against the budget until it is sent.
  absl::Status Serialize(const Message& message, grpc::ByteBuffer& buffer) {
    const size_t size = message.ByteSizeLong();
    if (size > kSmallRequestBytes) IRD_RETURN_IF_ERROR(call_->context().MakeRoom(size));
    auto* bytes = new uint8_t[size];
    const grpc::Slice slice(bytes, size, [](void* sent) { delete[] static_cast<uint8_t*>(sent); });
    message.SerializeWithCachedSizesToArray(bytes);
    buffer = grpc::ByteBuffer(&slice, 1);
    return absl::OkStatus();
  }

  void OnWritten(bool ok, Lead& lead) {
    if (ok && !backend_.draining) return stream_.Read(&request_, Expect(on_read_));
    lead.HandOver();
    Finish(ok ? Because("SHUTTING_DOWN",
                        absl::UnavailableError("the server is shutting down; resume on another"))
              : absl::CancelledError("the caller has gone"));
  }

  // Runs on the handler's thread, and blocks until the report has been written.
  void Report(const Message& report) {
    grpc::ByteBuffer buffer;
    if (!Serialize(report, buffer).ok()) return;
    stream_.Write(buffer, Expect(on_reported_));
    reported_.acquire();
  }
  void OnReported(bool /*ok*/, Lead& /*lead*/) { reported_.release(); }

  void Finish(const absl::Status& status, const grpc::ByteBuffer* reply = nullptr) {
    responder_.reset();
    call_.reset();
    LeaveTurn();
    --backend_.calls;
    const double seconds = SecondsSince(began_);
    service_.metrics_.CountCall(method_->name, status.code());
    if (!method_->is_stream()) service_.metrics_.TimeCall(method_->name, seconds);
    if (!method_->is_stream() || !status.ok()) LogIfNotable(status, seconds);
    if (reply == nullptr) return stream_.Finish(ToGrpc(status), Expect(on_finished_));
    stream_.WriteAndFinish(*reply, {}, grpc::Status::OK, Expect(on_finished_));
  }

  void OnFinished(bool /*ok*/, Lead& /*lead*/) {
    if (method_ != nullptr && !method_->is_stream()) --service_.calls_in_progress_;
  }

  void OnDone(bool /*ok*/, Lead& /*lead*/) { cancelled_ = context_.IsCancelled(); }

  // Runs `work`, and turns exceptions into errors. Its first poll for an interruption hands `lead`
  // over.
  absl::Status Guarded(Lead& lead, absl::FunctionRef<absl::Status()> work) {
    lead_ = &lead;
    const absl::Cleanup done = [] { PromiseHeap(0); };
    try {
      return work();
    } catch (const std::bad_alloc&) {
      return Busy("the server ran out of memory; try again later");
    } catch (const std::system_error& error) {
      return error.code() == std::errc::resource_unavailable_try_again
                 ? NoThread()
                 : absl::InternalError(error.what());
    } catch (const std::exception& error) {
      return absl::InternalError(error.what());
    }
  }

  // Any thread may call this. If no thread can be started to take the lead, a new call is refused,
  // but a stream that has already had a reply goes on.
  absl::Status Interruption() {
    if (!lead_->HandOver() && !answered_) return NoThread();
    // The caller's own timer starts a little before ours, and cancels the call when it fires.
    const bool cancelled = cancelled_;
    if (context_.deadline() - std::chrono::system_clock::now() <=
        std::chrono::milliseconds(cancelled ? 20 : 0)) {
      return absl::DeadlineExceededError("the caller's deadline has passed");
    }
    return cancelled ? absl::CancelledError("the call was cancelled") : absl::OkStatus();
  }

  void LogIfNotable(const absl::Status& status, double seconds) const {
    if (status.ok() && seconds < service_.slow_call_seconds_) return;
    Log(LevelOf(status.code()), status.ok() ? "slow call" : "failed call",
        {{"method", method_->name},
         {"code", absl::StatusCodeToString(status.code())},
         {"seconds", seconds},
         {"peer", context_.peer()},
         {"subject", Subject(*context_.auth_context()).value_or("")},
         {"message", ToError(status).message()}});
  }

  Service& service_;
  Backend& backend_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_;
  std::atomic<int> references_ = 0;
  Tag on_call_{this, &Rpc::OnCall};
  Tag on_read_{this, &Rpc::OnRead};
  Tag on_written_{this, &Rpc::OnWritten};
  Tag on_reported_{this, &Rpc::OnReported};
  Tag on_finished_{this, &Rpc::OnFinished};
  Tag on_done_{this, &Rpc::OnDone};

  const Method* method_ = nullptr;
  Clock::time_point began_;
  int authorized_version_ = -1;
  bool arriving_ = false;
  bool answered_ = false;
  std::atomic<bool> cancelled_ = false;
  Lead* lead_ = nullptr;
  std::binary_semaphore reported_{0};
  grpc::ByteBuffer request_;
  Gate::Turn turn_;  // Among the streams or the uploads.
  std::optional<Call> call_;
  std::unique_ptr<Responder> responder_;
};

Service::Service(Backend& backend, const CurrentCredentials& credentials, Metrics& metrics,
                 double slow_call_seconds, grpc::ServerBuilder& builder)
    : backend_(backend),
      credentials_(credentials),
      metrics_(metrics),
      slow_call_seconds_(slow_call_seconds),
      queue_(builder.AddCompletionQueue()) {
  builder.RegisterAsyncGenericService(&generic_);
}

void Service::Join() {
  while (rpcs_ > 0) absl::SleepFor(absl::Milliseconds(1));
}

void Service::Start() {
  constexpr int kThreadsPerLeader = 4;
  // gRPC queues callers for whom no Rpc is waiting, and drops them if there are too many.
  constexpr int kWaitingRpcs = 32;
  for (int i = 0; i < kWaitingRpcs; ++i) new Rpc(*this);
  pollers_.emplace(*queue_, std::max(1, backend_.capacity.threads / kThreadsPerLeader));
}

}  // namespace ird::server
