#include "server/catalog/records.h"

#include <algorithm>
#include <random>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "server/catalog/digest.h"

namespace ird::server {
namespace {

using google::protobuf::Message;

constexpr int kDefaultPageSize = 100;
constexpr int kMaxPageSize = 1000;

// A version 4 UUID.
std::string NewUid() {
  std::random_device random;
  const uint32_t words[] = {random(), random(), random(), random()};
  return absl::StrFormat("%08x-%04x-4%03x-%04x-%04x%08x", words[0], words[1] >> 16,
                         words[1] & 0xfff, 0x8000 | words[2] >> 18, words[2] & 0xffff, words[3]);
}

absl::Status Parse(const Record& record, Detail detail, Message& resource) {
  if (resource.ParseFromString(record.summary) &&
      (detail == Detail::kSummary || resource.MergeFromString(record.bulk))) {
    return absl::OkStatus();
  }
  return absl::DataLossError(absl::StrCat(record.name, " is damaged in the store"));
}

Detail DetailOf(v1::View view) { return view == v1::VIEW_BASIC ? Detail::kSummary : Detail::kFull; }

// Sets `memory` to what the record takes when it is parsed, and serialised again for a reply.
absl::StatusOr<Record> ReadFull(const Call& call, const std::string& name, Reservation& memory) {
  IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call.backend().bulk_reads.Enter(call.context()));
  IRD_ASSIGN_OR_RETURN(Record record, call.backend().store.Get(name, Detail::kFull));
  IRD_ASSIGN_OR_RETURN(memory, call.Reserve(5 * std::ssize(record.bulk)));
  return record;
}

}  // namespace

std::string SerializeStably(const Message& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  google::protobuf::io::ArrayOutputStream array(bytes.data(), static_cast<int>(bytes.size()));
  {
    google::protobuf::io::CodedOutputStream output(&array);
    output.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&output);
  }
  return bytes;
}

Record NewRecord(const Collection& collection, std::string name, absl::string_view request) {
  return {.collection = collection.id,
          .name = std::move(name),
          .uid = NewUid(),
          .fingerprint = Sha256(request)};
}

absl::Status CreateResource(Call& call, Record& record, absl::FunctionRef<absl::Status()> complete,
                            v1::View view, Message& resource) {
  Store& store = call.backend().store;
  absl::StatusOr<Record> stored = store.Get(record.name, Detail::kSummary);
  if (absl::IsNotFound(stored.status())) {
    IRD_RETURN_IF_ERROR(complete());
    IRD_RETURN_IF_ERROR(call.context().Check());
    stored = store.Create(record);
  }
  IRD_RETURN_IF_ERROR(stored.status());
  if (stored->fingerprint != record.fingerprint) {
    return absl::AlreadyExistsError(absl::StrCat(
        record.name, " already exists, from a different request; delete it or pick another id"));
  }
  if (stored->uid == record.uid) return Parse(record, DetailOf(view), resource);
  if (view == v1::VIEW_BASIC) return Parse(*stored, Detail::kSummary, resource);
  IRD_ASSIGN_OR_RETURN(Loaded loaded, LoadResource(call, {stored->name, stored->uid}, resource));
  call.Hold(std::move(loaded.memory));
  return absl::OkStatus();
}

absl::Status GetResource(Call& call, const Collection& collection, const std::string& name,
                         v1::View view, Message& resource) {
  IRD_RETURN_IF_ERROR(collection.CheckName(name, "name"));
  if (!v1::View_IsValid(view)) return Invalid("view", view, " is not a View");
  Reservation memory;
  IRD_ASSIGN_OR_RETURN(const Record record, view == v1::VIEW_BASIC
                                                ? call.backend().store.Get(name, Detail::kSummary)
                                                : ReadFull(call, name, memory));
  call.Hold(std::move(memory));
  return Parse(record, DetailOf(view), resource);
}

absl::StatusOr<std::string> ListResources(const Call& call, const Collection& collection,
                                          const std::string& parent_name, int page_size,
                                          const std::string& page_token,
                                          absl::FunctionRef<Message*()> add) {
  if (page_size < 0) return Invalid("page_size", page_size, " must not be negative");
  ListQuery query = {
      .collection = collection.id,
      .prefix = parent_name.empty() ? "" : collection.Prefix(parent_name),
      .limit = page_size == 0 ? kDefaultPageSize : std::min(page_size, kMaxPageSize)};
  if (!page_token.empty() && !(absl::WebSafeBase64Unescape(page_token, &query.after) &&
                               collection.CheckName(query.after, "page_token").ok() &&
                               absl::StartsWith(query.after, query.prefix))) {
    return Invalid("page_token", "must be the next_page_token of an earlier page of this list");
  }
  IRD_ASSIGN_OR_RETURN(const Page page, call.backend().store.List(query));
  for (const Record& record : page.records) {
    IRD_RETURN_IF_ERROR(Parse(record, Detail::kSummary, *add()));
  }
  return page.more ? absl::WebSafeBase64Escape(page.records.back().name) : "";
}

absl::Status DeleteResource(const Call& call, const Collection& collection,
                            const std::string& name) {
  IRD_RETURN_IF_ERROR(collection.CheckName(name, "name"));
  return call.backend().store.Delete(name);
}

absl::StatusOr<Reference> FindResource(const Call& call, const Collection& collection,
                                       absl::string_view name, absl::string_view field) {
  IRD_RETURN_IF_ERROR(collection.CheckName(name, field));
  Reference reference = {.name = std::string(name)};
  IRD_ASSIGN_OR_RETURN(reference.uid, call.backend().store.Uid(reference.name));
  return reference;
}

absl::StatusOr<Loaded> LoadResource(const Call& call, const Reference& reference,
                                    Message& resource) {
  Reservation memory;
  IRD_ASSIGN_OR_RETURN(Record record, ReadFull(call, reference.name, memory));
  if (record.uid != reference.uid) {
    return absl::NotFoundError(absl::StrCat(reference.name, " was deleted during the call"));
  }
  IRD_RETURN_IF_ERROR(Parse(record, Detail::kFull, resource));
  return Loaded{std::move(record.dependencies), std::move(memory)};
}

}  // namespace ird::server
