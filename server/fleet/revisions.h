// A deployment's revisions in the store: checking, making and reading them.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ird/v1/deployment.pb.h"
#include "server/call.h"

namespace ird::server {

// Reads only the input fields of `wanted`. Refusals name its fields.
absl::StatusOr<v1::Deployment> CreateDeployment(Call& call, const std::string& name,
                                                const v1::Deployment& wanted);

struct RevisionRequest {
  std::string name;
  std::string etag;  // If empty, any revision may be edited.
  std::string request_id;
};

// Applies `edit` to a copy of the latest revision, and stores the result as a new revision unless
// nothing changed. If another caller commits first, `edit` runs again on that caller's revision. An
// edit that names another world or posterior must also set or clear its uid.
absl::StatusOr<v1::Deployment> Revise(Call& call, const RevisionRequest& request,
                                      absl::FunctionRef<absl::Status(v1::Deployment&)> edit);

// Copies the fields that a caller sets, and the uids that go with them.
void CopyInputs(const v1::Deployment& from, v1::Deployment& to);

// Reads the latest revision. A malformed name is INVALID_ARGUMENT on `field`.
absl::StatusOr<v1::Deployment> ReadDeployment(Call& call, const std::string& name,
                                              absl::string_view field);

// Up to `limit` revisions with numbers below `before`, the newest first.
absl::StatusOr<std::vector<v1::Deployment>> ReadRevisions(Call& call, const v1::Deployment& latest,
                                                          int64_t before, int limit);

// ABORTED unless `etag` is empty or the deployment's.
absl::Status CheckEtag(const v1::Deployment& deployment, const std::string& etag);

}  // namespace ird::server
