// An answer on a deployment, which a person sees the effect of before robots do.
#pragma once

#include <string>

#include "client/cli/shell/session.h"

namespace ird::cli {

// Unless `yes`, it asks on standard input. If it does not publish, it returns the preview.
absl::StatusOr<v1::AnswerResponse> PreviewAndPublish(const Session& session, const Client& client,
                                                     v1::AnswerRequest answer, const v1::Mdp& world,
                                                     const std::string& picture, bool yes);

}  // namespace ird::cli
