// Makes posteriors, either to store or for a preview. Refusals name fields of the Posterior
// message.
#pragma once

#include <memory>
#include <string>

#include "core/inference/options.h"
#include "ird/v1/resources.pb.h"
#include "server/catalog/catalog.h"

namespace ird::server {

void ClearOutputs(v1::Posterior& message);

// Infers and stores the posterior that `message` asks for, unless the same request already has.
// `stored` gets that `view` of it.
absl::Status StorePosterior(Call& call, std::string name, v1::Posterior& message,
                            const ProgressCallback& progress, v1::View view, v1::Posterior& stored);

// Infers a posterior from the message's proxies followed by `unstored`, without storing or caching
// it. Leaves `message` in the BASIC view.
Shared<Belief> TryPosterior(Call& call, v1::Posterior& message, const Observations& unstored);

}  // namespace ird::server
