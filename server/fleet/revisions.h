// A deployment's revisions in the store: checking, making and reading them.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ird/v1/deployment.pb.h"
#include "server/call.h"

namespace ird::server {

// Refusals name fields of `wanted`, of which only the inputs are read.
absl::StatusOr<v1::Deployment> CreateDeployment(Call& call, const std::string& name,
                                                const v1::Deployment& wanted);

struct RevisionRequest {
  std::string name;
  std::string etag;  // Empty for any.
  std::string request_id;
};

// Makes a revision of what `edit` makes of the latest, unless that is the same. If another caller
// gets in first, `edit` is called again on theirs. To name another world or posterior, it sets the
// uid too, or clears it.
absl::StatusOr<v1::Deployment> Revise(Call& call, const RevisionRequest& request,
                                      absl::FunctionRef<absl::Status(v1::Deployment&)> edit);

// Copies the fields that a caller sets, and the uids that go with them.
void CopyInputs(const v1::Deployment& from, v1::Deployment& to);

// A malformed name is a fault of `field`.
absl::StatusOr<v1::Deployment> ReadDeployment(Call& call, const std::string& name,
                                              absl::string_view field);

// Up to `limit` of those below `before`, the newest first.
absl::StatusOr<std::vector<v1::Deployment>> ReadRevisions(Call& call, const v1::Deployment& latest,
                                                          int64_t before, int limit);

// ABORTED unless `etag` is empty or the deployment's.
absl::Status CheckEtag(const v1::Deployment& deployment, const std::string& etag);

}  // namespace ird::server
