#include "ird/control_stream.h"

#include <grpcpp/completion_queue.h>

#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "ird/internal/change_log.h"
#include "ird/internal/connection.h"

namespace ird {
namespace {

// One Control RPC. It uses gRPC's asynchronous interface because the blocking one has a deadline
// only for the whole stream.
class ControlCall {
 public:
  explicit ControlCall(const Connection& connection)
      : context_(connection.NewContext(absl::InfiniteFuture())) {
    context_->set_initial_metadata_corked(true);  // The call then starts with its first write.
    stream_ = connection.stub().PrepareAsyncControl(context_.get(), &queue_);
    stream_->StartCall(nullptr);
  }

  ~ControlCall() {
    context_->TryCancel();
    Drain(absl::InfiniteFuture());
  }

  bool ended() const { return ended_; }

  // Waits for the reply to the last request, if it is still to come.
  absl::Status Await(absl::Time deadline) {
    if (!Drain(deadline)) return absl::DeadlineExceededError("no command came in time");
    if (!broken_) return absl::OkStatus();
    grpc::Status status;
    stream_->Finish(&status, this);
    ++pending_;
    Drain(absl::InfiniteFuture());
    ended_ = true;
    if (status.ok() || status.error_code() == grpc::StatusCode::CANCELLED) {
      return absl::UnavailableError("the server ended the stream");
    }
    return ToStatus(status);
  }

  absl::Status Exchange(const v1::ControlRequest& request, absl::Time deadline) {
    stream_->Write(request, this);
    stream_->Read(&reply_, &reply_);
    pending_ += 2;
    return Await(deadline);
  }

  v1::ControlResponse& reply() { return reply_; }

 private:
  bool Drain(absl::Time deadline) {
    for (; pending_ > 0; --pending_) {
      void* tag = nullptr;
      bool ok = false;
      if (queue_.AsyncNext(&tag, &ok, absl::ToChronoTime(deadline)) !=
          grpc::CompletionQueue::GOT_EVENT) {
        return false;
      }
      if (tag == &reply_ && !ok) broken_ = true;
    }
    return true;
  }

  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::ControlRequest, v1::ControlResponse>> stream_;
  v1::ControlResponse reply_;
  int pending_ = 0;
  bool broken_ = false;
  bool ended_ = false;
};

// The i of a refusal that starts with "changes[i]".
std::optional<uint32_t> RefusedChange(const absl::Status& status) {
  absl::string_view words = status.message();
  uint32_t index = 0;
  if (!absl::IsInvalidArgument(status) || !absl::ConsumePrefix(&words, "changes[") ||
      !absl::SimpleAtoi(words.substr(0, words.find(']')), &index)) {
    return std::nullopt;
  }
  return index;
}

}  // namespace

class ControlStream::State {
 public:
  explicit State(const Client& client) : client_(client) {}

  v1::ControlRequest& task() { return task_; }
  int64_t resumptions() const { return resumptions_; }

  absl::StatusOr<v1::ControlResponse> Step(const v1::ControlRequest& report) {
    if (report.task_case() != v1::ControlRequest::TASK_NOT_SET) {
      return Invalid("task", "belongs to the stream, and a report cannot change it");
    }
    Remember(report);
    const absl::Time deadline = absl::Now() + client_.timeout_;
    IRD_RETURN_IF_ERROR(client_.connection_->Retry(deadline, [&] { return Attempt(deadline); }));
    unanswered_.MoveTo(accepted_);
    resumptions_ += std::exchange(reopened_, false) && answered_;
    answered_ = true;
    return std::move(call_->reply());
  }

 private:
  void Remember(const v1::ControlRequest& report) {
    for (const v1::CellChange& change : report.changes()) unanswered_.Add(change);
    if (report.position_case() != v1::ControlRequest::POSITION_NOT_SET) whereabouts_.Clear();
    whereabouts_.MergeFrom(report);
    whereabouts_.clear_changes();
  }

  absl::Status Attempt(absl::Time deadline) {
    // A step that timed out was left running: were it cancelled, a robot whose timeout is shorter
    // than the first plan would never get one. Its reply is stale by now.
    if (call_ && !call_->ended()) {
      absl::Status earlier = call_->Await(deadline);
      if (!earlier.ok() && !call_->ended()) return earlier;
    }
    v1::ControlRequest request = whereabouts_;
    if (!call_ || call_->ended()) {
      call_ = std::make_unique<ControlCall>(*client_.connection_);
      reopened_ = true;
      request.MergeFrom(task_);
      accepted_.AppendTo(request);
    }
    unanswered_.AppendTo(request);
    absl::Status status = call_->Exchange(request, deadline);
    if (const auto index = RefusedChange(status);
        index && std::cmp_less(*index, request.changes_size())) {
      unanswered_.Remove(request.changes(*index));
    }
    return status;
  }

  const Client client_;
  v1::ControlRequest task_;
  v1::ControlRequest whereabouts_;  // The position, the step and the number of waypoints.
  ChangeLog accepted_;
  ChangeLog unanswered_;
  std::unique_ptr<ControlCall> call_;
  bool answered_ = false;
  bool reopened_ = false;  // Since the last answer.
  int64_t resumptions_ = 0;
};

ControlStream::ControlStream(const Client& client, v1::PlanRouteRequest task)
    : state_(std::make_unique<State>(client)) {
  *state_->task().mutable_route() = std::move(task);
}

ControlStream::ControlStream(const Client& client, v1::PlanRequest task)
    : state_(std::make_unique<State>(client)) {
  *state_->task().mutable_plan() = std::move(task);
}

ControlStream::ControlStream(const Client& client, v1::PlanToTargetRequest task)
    : state_(std::make_unique<State>(client)) {
  *state_->task().mutable_target() = std::move(task);
}

ControlStream::ControlStream(ControlStream&&) noexcept = default;
ControlStream& ControlStream::operator=(ControlStream&&) noexcept = default;
ControlStream::~ControlStream() = default;

absl::StatusOr<v1::ControlResponse> ControlStream::Step(const v1::ControlRequest& report) {
  return state_->Step(report);
}

int64_t ControlStream::resumptions() const { return state_->resumptions(); }

}  // namespace ird
