// The Answer RPC: makes the next posterior from a designer's answer, reports what that changes, and
// may move a deployment on to it.
#pragma once

#include "ird/v1/answer.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleAnswer(Call& call, v1::AnswerRequest& request, v1::AnswerResponse& response);

}  // namespace ird::server
