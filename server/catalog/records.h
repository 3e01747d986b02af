// Resources as the store's records. A record's summary is its message in the BASIC view, and its
// bulk is a message of the same type with the other fields, so the two parse into the FULL view.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "google/protobuf/message.h"
#include "ird/v1/resources.pb.h"
#include "server/call.h"
#include "server/catalog/names.h"

namespace ird::server {

// A context for a read that has a remembered answer to fall back on. It fails with UNAVAILABLE as
// soon as the database seems to be down.
Context FailFastContext(Call& call);

absl::StatusOr<int> PageSize(int asked);

// Serialises with map entries sorted, so that equal messages give equal bytes.
std::string SerializeStably(const google::protobuf::Message& message);

// A record with a new uid. `request` is the serialised resource without its output fields; its
// digest is the fingerprint by which a repeated Create is recognised.
Record NewRecord(const Collection& collection, std::string name, absl::string_view request);

// Calls `complete` to fill in the summary, bulk and dependencies of `record`, stores it, and parses
// that `view` of it into `resource`. If the same request has already made the resource, gives the
// stored one instead.
absl::Status CreateResource(Call& call, Record& record, absl::FunctionRef<absl::Status()> complete,
                            v1::View view, google::protobuf::Message& resource);

absl::Status GetResource(Call& call, const Collection& collection, const std::string& name,
                         v1::View view, google::protobuf::Message& resource);

// Parses each resource of one page into a message from `add`, and returns the next page's token.
// An empty `parent_name` lists the whole collection.
absl::StatusOr<std::string> ListResources(Call& call, const Collection& collection,
                                          const std::string& parent_name, int page_size,
                                          const std::string& page_token,
                                          absl::FunctionRef<google::protobuf::Message*()> add);

absl::Status DeleteResource(Call& call, const Collection& collection, const std::string& name,
                            const std::string& uid);

// Looks up the uid that `name` has now or, while the database is down, the one that it last had. A
// malformed name is INVALID_ARGUMENT on `field`.
absl::StatusOr<Reference> FindResource(Call& call, const Collection& collection,
                                       absl::string_view name, absl::string_view field);

// Parses the FULL view of the resource with that name and uid, and returns its dependencies.
// NOT_FOUND if it has been deleted.
absl::StatusOr<std::vector<Reference>> LoadResource(Call& call, const Reference& reference,
                                                    google::protobuf::Message& resource);

}  // namespace ird::server
