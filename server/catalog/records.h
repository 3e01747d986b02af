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

// For a read that has an older answer to serve: it gives up as soon as the database seems to be
// out.
Context Impatient(Call& call);

absl::StatusOr<int> PageSize(int asked);

// A protobuf map has no order of its own. This sorts them, so equal messages give equal bytes.
std::string SerializeStably(const google::protobuf::Message& message);

// A record with a new uid, for the resource that serialises to `request` without its outputs.
Record NewRecord(const Collection& collection, std::string name, absl::string_view request);

// Stores `record` once `complete` has filled in its summary, bulk and dependencies, and gives the
// `view` of it. If the same request has made it already, gives that instead.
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

// The incarnation that now has `name` or, while the database is out, that last had it. A malformed
// name is a fault of `field`.
absl::StatusOr<Reference> FindResource(Call& call, const Collection& collection,
                                       absl::string_view name, absl::string_view field);

// Parses the FULL view of one incarnation, and returns its dependencies. NOT_FOUND if it has been
// deleted.
absl::StatusOr<std::vector<Reference>> LoadResource(Call& call, const Reference& reference,
                                                    google::protobuf::Message& resource);

}  // namespace ird::server
