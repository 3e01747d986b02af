// The SuggestQuestion RPC.
#pragma once

#include "ird/v1/question.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleSuggestQuestion(Call& call, const v1::SuggestQuestionRequest& request,
                                   v1::Question& response);

}  // namespace ird::server
