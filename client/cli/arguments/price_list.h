// The prices that a designer types.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "ird/v1/answer.pb.h"

namespace ird::cli {

// Adds those in `text`, as in "gravel=dirt,mud=3*dirt,sand=-2".
absl::Status ReadPrices(const std::string& text, v1::AnswerRequest& answer);

}  // namespace ird::cli
