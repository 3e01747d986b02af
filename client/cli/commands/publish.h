// Publishes an answer to a deployment, after showing the operator what it would change.
#pragma once

#include <string>

#include "client/cli/shell/session.h"

namespace ird::cli {

// Asks for confirmation on standard input unless `yes` is set; with --json it never asks, and
// publishes only if `yes` is set. Returns the preview if nothing was published.
absl::StatusOr<v1::AnswerResponse> PreviewAndPublish(const Session& session, const Client& client,
                                                     v1::AnswerRequest answer, const v1::Mdp& world,
                                                     const std::string& picture, bool yes);

}  // namespace ird::cli
