#include "server/dispatch.h"

#include "server/admission/wire.h"

namespace ird::server {
namespace {

using google::protobuf::Message;

// The reservation is for the parsed request.
absl::StatusOr<Reservation> Parse(const Call& call, absl::string_view wire, Message& request) {
  IRD_ASSIGN_OR_RETURN(const int64_t bytes, ParsedBytes(wire, *request.GetDescriptor()));
  IRD_ASSIGN_OR_RETURN(Reservation memory, call.Reserve(bytes));
  if (!request.ParseFromArray(wire.data(), static_cast<int>(wire.size()))) {
    return Invalid("request", "is not valid protobuf for this API; all text must be UTF-8");
  }
  return memory;
}

absl::Status Gone(const Call& call) {
  IRD_RETURN_IF_ERROR(call.context().Check());
  return absl::CancelledError("the caller has gone");
}

}  // namespace

// A slow link holds up no plan: `gate` is not held while a request arrives or a response leaves.
absl::Status ServeOnce(Call& call, Exchange& exchange, Gate& gate, bool upload, Message& request,
                       const Message& response, absl::FunctionRef<absl::Status()> handle) {
  Gate::Turn arrival;
  if (upload) {
    IRD_ASSIGN_OR_RETURN(arrival, call.backend().uploads.Enter(call.context()));
  }
  const std::optional<absl::string_view> wire = exchange.Read();
  if (!wire) {
    IRD_RETURN_IF_ERROR(call.context().Check());
    return Invalid("request", "none arrived");
  }
  IRD_ASSIGN_OR_RETURN(Reservation memory, call.ReserveNow(std::ssize(*wire)));
  arrival.reset();
  IRD_ASSIGN_OR_RETURN(Gate::Turn turn, gate.Enter(call.context()));
  IRD_ASSIGN_OR_RETURN(memory, Parse(call, *wire, request));
  exchange.Release();
  IRD_RETURN_IF_ERROR(call.context().Check());
  IRD_RETURN_IF_ERROR(handle());
  turn.reset();
  return exchange.Write(response, true) ? absl::OkStatus() : Gone(call);
}

absl::Status ServeStream(Call& call, Exchange& exchange, Message& request, Message& response,
                         absl::FunctionRef<absl::Status()> step) {
  IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call.backend().streams.Enter(call.context()));
  Reservation largest;  // A message keeps its arrays when it is cleared.
  while (const std::optional<absl::string_view> wire = exchange.Read()) {
    IRD_ASSIGN_OR_RETURN(Reservation memory, Parse(call, *wire, request));
    if (memory.bytes() > largest.bytes()) largest = std::move(memory);
    exchange.Release();
    response.Clear();
    IRD_RETURN_IF_ERROR(step());
    if (!exchange.Write(response, false)) return Gone(call);
    if (call.backend().draining) {
      return absl::UnavailableError("the server is shutting down; resume on another");
    }
  }
  return call.context().Check();
}

}  // namespace ird::server
