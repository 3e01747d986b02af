#include "ird/control_stream.h"

#include <grpcpp/completion_queue.h>

#include <algorithm>
#include <list>
#include <utility>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "base/status.h"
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
  // Waits for every pending operation. Returns false if the deadline comes first.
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

// The parts of a report that must reach the server even if this step fails.
v1::ControlRequest NewsOf(const v1::ControlRequest& report) {
  v1::ControlRequest news;
  news.set_clear(report.clear());
  *news.mutable_patches() = report.patches();
  *news.mutable_changes() = report.changes();
  if (report.has_goal()) *news.mutable_goal() = report.goal();
  return news;
}

// Whether a report holds only obstacles. Such a report is the safest to drop: the robot stands
// still while steps fail, so it will sense the same obstacles again.
bool HasOnlyObstacles(const v1::ControlRequest& news) {
  const auto has_features = [](const v1::CellChange& change) { return !change.features().empty(); };
  const auto has_ground = [](const v1::Patch& patch) { return !patch.classes().empty(); };
  return !news.has_goal() && !news.clear() &&
         std::none_of(news.changes().begin(), news.changes().end(), has_features) &&
         std::none_of(news.patches().begin(), news.patches().end(), has_ground);
}

}  // namespace

class ControlStream::State {
 public:
  State(const Client& client, const v1::Perception& perception) : client_(client) {
    opening_.set_send_memory(true);
    if (perception.ByteSizeLong() > 0) *opening_.mutable_perception() = perception;
  }

  v1::ControlRequest& opening() { return opening_; }
  int64_t resumptions() const { return resumptions_; }

  absl::StatusOr<v1::ControlResponse> Step(const v1::ControlRequest& report) {
    if (report.task_case() != v1::ControlRequest::TASK_NOT_SET) {
      return Invalid("task", "belongs to the stream, and a report cannot change it");
    }
    Remember(report);
    const absl::Time deadline = absl::Now() + client_.timeout_;
    const absl::Status status =
        client_.connection_->Retry(deadline, [&] { return Attempt(deadline); });
    if (!status.ok())
      return KeepWithinBounds() ? status
                                : Reword(status, status.message(),
                                         "; too much is unanswered, so this report was not kept");
    resumptions_ += std::exchange(reopened_, false) && answered_;
    answered_ = true;
    v1::ControlResponse reply = std::move(call_->reply());
    if (!late_rejections_.empty()) {
      reply.mutable_rejected()->MergeFrom(late_rejections_);
      late_rejections_.Clear();
    }
    return reply;
  }

 private:
  static constexpr size_t kMostUnansweredBytes = 4 << 20;

  struct Report {
    v1::ControlRequest news;
    size_t bytes = 0;
    bool sent = false;  // In the request whose reply is still to come.
  };

  void Remember(const v1::ControlRequest& report) {
    if (report.position_case() == v1::ControlRequest::kState)
      whereabouts_.set_state(report.state());
    if (report.has_cell()) *whereabouts_.mutable_cell() = report.cell();
    if (report.has_pose()) *whereabouts_.mutable_pose() = report.pose();
    if (report.has_step()) whereabouts_.set_step(report.step());
    if (report.has_time()) whereabouts_.set_time(report.time());
    whereabouts_.set_waypoint_count(report.waypoint_count());
    Report added{NewsOf(report)};
    added.bytes = added.news.ByteSizeLong();
    has_news_ = added.bytes > 0;
    if (whereabouts_.has_time()) added.news.set_time(whereabouts_.time());
    if (has_news_) unanswered_.push_back(std::move(added));
  }

  absl::Status Attempt(absl::Time deadline) {
    // First waits for an earlier step that timed out, and discards its stale command. That step was
    // not cancelled, or a robot whose timeout is shorter than its first plan would never get one.
    if (awaited_) {
      absl::Status earlier = Settle(call_->Await(deadline));
      if (awaited_) return earlier;
      if (earlier.ok()) late_rejections_.MergeFrom(call_->reply().rejected());
    }
    v1::ControlRequest request = whereabouts_;
    if (!call_ || call_->ended()) {
      call_ = std::make_unique<ControlCall>(*client_.connection_);
      reopened_ = true;
      request.MergeFrom(opening_);
    }
    for (Report& report : unanswered_) {
      (has_news_ && &report == &unanswered_.back() ? request : *request.add_earlier_reports())
          .MergeFrom(report.news);
      report.sent = true;
    }
    return Settle(call_->Exchange(request, deadline));
  }

  // Handles the outcome of the last request: drops the reports that need not be sent again, and
  // saves the reply's memory for resuming.
  absl::Status Settle(absl::Status status) {
    awaited_ = !status.ok() && !call_->ended();
    if (awaited_) return status;
    // Reports that the server rejects as malformed or too large are dropped too, or they would end
    // every stream that they were sent on.
    const std::string field = PayloadOf(status, kFieldKey);
    const bool unreadable =
        field == "request" || absl::StartsWith(field, "changes") ||
        absl::StartsWith(field, "patches") || absl::StartsWith(field, "earlier_reports") ||
        (absl::IsResourceExhausted(status) && !ErrorOf(status).has_retry_delay());
    if (status.ok() || unreadable)
      unanswered_.remove_if([](const Report& report) { return report.sent; });
    for (Report& report : unanswered_) report.sent = false;
    if (!status.ok()) return status;
    for (auto& entry : *call_->reply().mutable_memory()) {
      if (entry.second.empty()) {
        opening_.mutable_memory()->erase(entry.first);
      } else {
        (*opening_.mutable_memory())[entry.first] = std::move(entry.second);
      }
    }
    call_->reply().clear_memory();
    return status;
  }

  // Drops unanswered reports that exceed kMostUnansweredBytes. Returns false if this step's report
  // was dropped.
  bool KeepWithinBounds() {
    size_t bytes = 0;
    for (const Report& report : unanswered_) bytes += report.bytes;
    for (auto report = unanswered_.begin();
         bytes > kMostUnansweredBytes && std::next(report) != unanswered_.end();) {
      const bool goes = HasOnlyObstacles(report->news);
      if (goes) bytes -= report->bytes;
      report = goes ? unanswered_.erase(report) : std::next(report);
    }
    const bool too_much = bytes > kMostUnansweredBytes && unanswered_.size() > 1 && has_news_ &&
                          !unanswered_.back().news.has_goal();
    if (too_much) unanswered_.pop_back();
    return !too_much;
  }

  const Client client_;
  v1::ControlRequest opening_;      // The task, and the memory.
  v1::ControlRequest whereabouts_;  // The position, the step, the time and the number of waypoints.
  std::list<Report> unanswered_;
  google::protobuf::RepeatedPtrField<v1::Error> late_rejections_;
  std::unique_ptr<ControlCall> call_;
  bool has_news_ = false;  // The last of `unanswered_` is this step's.
  bool awaited_ = false;   // A request timed out, and its reply is still to come.
  bool answered_ = false;  // Some step has succeeded.
  bool reopened_ = false;  // A stream was opened since the last step that succeeded.
  int64_t resumptions_ = 0;
};

ControlStream::ControlStream(const Client& client, v1::PlanRouteRequest task,
                             const v1::Perception& perception)
    : state_(std::make_unique<State>(client, perception)) {
  *state_->opening().mutable_route() = std::move(task);
}

ControlStream::ControlStream(const Client& client, v1::PlanRequest task,
                             const v1::Perception& perception)
    : state_(std::make_unique<State>(client, perception)) {
  *state_->opening().mutable_plan() = std::move(task);
}

ControlStream::ControlStream(const Client& client, v1::PlanToTargetRequest task,
                             const v1::Perception& perception)
    : state_(std::make_unique<State>(client, perception)) {
  *state_->opening().mutable_target() = std::move(task);
}

ControlStream::ControlStream(ControlStream&&) noexcept = default;
ControlStream& ControlStream::operator=(ControlStream&&) noexcept = default;
ControlStream::~ControlStream() = default;

absl::StatusOr<v1::ControlResponse> ControlStream::Step(const v1::ControlRequest& report) {
  return state_->Step(report);
}

int64_t ControlStream::resumptions() const { return state_->resumptions(); }

}  // namespace ird
