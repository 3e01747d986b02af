#include "server/dispatch.h"

#include "absl/cleanup/cleanup.h"
#include "server/admission/heap.h"
#include "server/admission/wire.h"

namespace ird::server {

// `gate` is not held while a request arrives or a response leaves, so a slow client does not hold
// up other calls.
absl::Status Dispatch(Call& call, Gate* gate, std::string wire, google::protobuf::Message& request,
                      absl::FunctionRef<absl::Status()> handle) {
  if (gate != nullptr) IRD_RETURN_IF_ERROR(call.Enter(*gate));
  ++call.backend().requests;
  const absl::Cleanup done = [&] {
    --call.backend().requests;
    call.Leave();
    PromiseHeap(0);
  };
  IRD_ASSIGN_OR_RETURN(const int64_t bytes, ParsedBytes(wire, *request.GetDescriptor()));
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(bytes));
  if (!request.ParseFromString(wire)) {
    return Invalid("request", "is not valid protobuf for this API; all text must be UTF-8");
  }
  std::string().swap(wire);
  if (gate != nullptr) IRD_RETURN_IF_ERROR(call.context().Check());
  return handle();
}

}  // namespace ird::server
