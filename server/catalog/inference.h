// Makes posteriors: to be stored, or only to be looked at. Refusals name fields of the message.
#pragma once

#include <memory>
#include <string>

#include "core/inference/options.h"
#include "ird/v1/resources.pb.h"
#include "server/catalog/catalog.h"

namespace ird::server {

void ClearOutputs(v1::Posterior& message);

// Infers what `message` asks for, unless the same request has done so, and gives that `view` of it.
absl::Status StorePosterior(Call& call, std::string name, v1::Posterior& message,
                            const ProgressCallback& progress, v1::View view, v1::Posterior& stored);

// The same from `unstored` too, which come after the message's own proxies. It keeps nothing, and
// leaves `message` in the BASIC view.
Shared<Belief> TryPosterior(Call& call, v1::Posterior& message, const Observations& unstored);

}  // namespace ird::server
