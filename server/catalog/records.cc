#include "server/catalog/records.h"

#include <algorithm>
#include <random>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "server/admission/wire.h"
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

bool Has(const Message& resource, const char* field, const std::string& value) {
  return resource.GetReflection()->GetString(
             resource, resource.GetDescriptor()->FindFieldByName(field)) == value;
}

// The record's name and uid have no checksum of their own, so they are compared with the copies in
// the summary, which has one.
absl::Status Parse(const Call& call, const Record& record, Detail detail, Message& resource) {
  const bool full = detail == Detail::kFull;
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(
      ParsedBytes(record.summary, *resource.GetDescriptor()).value_or(0) +
      (full ? ParsedBytes(record.bulk, *resource.GetDescriptor()).value_or(0) : 0)));
  if (resource.ParseFromString(record.summary) && Has(resource, "name", record.name) &&
      Has(resource, "uid", record.uid) && (!full || resource.MergeFromString(record.bulk))) {
    return absl::OkStatus();
  }
  return absl::DataLossError(absl::StrCat(record.name, " is damaged in the store"));
}

Detail DetailOf(v1::View view) { return view == v1::VIEW_BASIC ? Detail::kSummary : Detail::kFull; }

absl::StatusOr<Record> Read(Call& call, const std::string& name, Detail detail) {
  return call.WithStore(
      [&](Store& store, const Context& context) { return store.Get(name, detail, context); });
}

}  // namespace

Context FailFastContext(Call& call) {
  constexpr absl::Duration kSilence = absl::Milliseconds(300), kLeastWait = absl::Milliseconds(100);
  return {.interrupt = [=, &call, began = absl::Now()] {
    IRD_RETURN_IF_ERROR(call.context().Check());
    const StoreWatch& watch = call.backend().store_watch;
    const bool silent =
        (watch.out() || absl::Now() - began > kLeastWait) && watch.silence() > kSilence;
    return silent ? absl::UnavailableError("") : absl::OkStatus();
  }};
}

absl::StatusOr<int> PageSize(int asked) {
  if (asked < 0) return Invalid("page_size", asked, " must not be negative");
  return asked == 0 ? kDefaultPageSize : std::min(asked, kMaxPageSize);
}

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
  absl::StatusOr<Record> stored = Read(call, record.name, Detail::kSummary);
  if (absl::IsNotFound(stored.status())) {
    IRD_RETURN_IF_ERROR(complete());
    stored = call.WithStore(
        [&](Store& store, const Context& context) { return store.Create(record, context); });
  }
  IRD_RETURN_IF_ERROR(stored.status());
  if (stored->fingerprint != record.fingerprint) {
    return absl::AlreadyExistsError(absl::StrCat(
        record.name, " already exists, from a different request; delete it or pick another id"));
  }
  call.backend().store_watch.Note(stored->name, stored->uid);
  if (stored->uid == record.uid) return Parse(call, record, DetailOf(view), resource);
  if (view == v1::VIEW_BASIC) return Parse(call, *stored, Detail::kSummary, resource);
  return LoadResource(call, {stored->name, stored->uid}, resource).status();
}

absl::Status GetResource(Call& call, const Collection& collection, const std::string& name,
                         v1::View view, Message& resource) {
  IRD_RETURN_IF_ERROR(collection.CheckName(name, "name"));
  if (!v1::View_IsValid(view)) return Invalid("view", view, " is not a View");
  IRD_ASSIGN_OR_RETURN(const Record record, Read(call, name, DetailOf(view)));
  return Parse(call, record, DetailOf(view), resource);
}

absl::StatusOr<std::string> ListResources(Call& call, const Collection& collection,
                                          const std::string& parent_name, int page_size,
                                          const std::string& page_token,
                                          absl::FunctionRef<Message*()> add) {
  IRD_ASSIGN_OR_RETURN(const int limit, PageSize(page_size));
  ListQuery query = {.collection = collection.id,
                     .prefix = parent_name.empty() ? "" : collection.Prefix(parent_name),
                     .limit = limit};
  if (!page_token.empty() && !(absl::WebSafeBase64Unescape(page_token, &query.after) &&
                               collection.CheckName(query.after, "page_token").ok() &&
                               absl::StartsWith(query.after, query.prefix))) {
    return Invalid("page_token", "must be the next_page_token of an earlier page of this list");
  }
  IRD_ASSIGN_OR_RETURN(const Page page, call.WithStore([&](Store& store, const Context& context) {
    return store.List(query, context);
  }));
  for (const Record& record : page.records) {
    IRD_RETURN_IF_ERROR(Parse(call, record, Detail::kSummary, *add()));
  }
  return page.more ? absl::WebSafeBase64Escape(page.records.back().name) : "";
}

absl::Status DeleteResource(Call& call, const Collection& collection, const std::string& name,
                            const std::string& uid) {
  IRD_RETURN_IF_ERROR(collection.CheckName(name, "name"));
  IRD_RETURN_IF_ERROR(call.WithStore(
      [&](Store& store, const Context& context) { return store.Delete(name, uid, context); }));
  call.backend().store_watch.Note(name, absl::NotFoundError(""));
  return absl::OkStatus();
}

absl::StatusOr<Reference> FindResource(Call& call, const Collection& collection,
                                       absl::string_view name, absl::string_view field) {
  IRD_RETURN_IF_ERROR(collection.CheckName(name, field));
  Reference reference = {.name = std::string(name)};
  StoreWatch& watch = call.backend().store_watch;
  const std::optional<StoreWatch::Confirmation> known = watch.Recall(reference.name);
  absl::StatusOr<std::string> uid =
      known ? call.backend().store.Uid(reference.name, FailFastContext(call))
            : call.WithStore([&](Store& store, const Context& context) {
                return store.Uid(reference.name, context);
              });
  watch.Note(reference.name, uid);
  if (known && absl::IsUnavailable(uid.status())) {
    uid = known->uid;
    call.unconfirmed_seconds = std::max(call.unconfirmed_seconds.value_or(0),
                                        absl::ToDoubleSeconds(absl::Now() - known->time));
  }
  IRD_ASSIGN_OR_RETURN(reference.uid, std::move(uid));
  return reference;
}

absl::StatusOr<std::vector<Reference>> LoadResource(Call& call, const Reference& reference,
                                                    Message& resource) {
  IRD_ASSIGN_OR_RETURN(Record record, Read(call, reference.name, Detail::kFull));
  if (record.uid != reference.uid) {
    return absl::NotFoundError(absl::StrCat(reference.name, " was deleted during the call"));
  }
  IRD_RETURN_IF_ERROR(Parse(call, record, Detail::kFull, resource));
  return std::move(record.dependencies);
}

}  // namespace ird::server
