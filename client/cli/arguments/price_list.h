// Parses the prices that a designer types in answer to `ird ask`.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "ird/v1/answer.pb.h"

namespace ird::cli {

// Adds the prices in `text`, such as "gravel=dirt,mud=3*dirt,sand=-2", to `answer`.
absl::Status ReadPrices(const std::string& text, v1::AnswerRequest& answer);

}  // namespace ird::cli
