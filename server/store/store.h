// Durable records, in SQLite or PostgreSQL. The store knows nothing of what they hold.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/compute/context.h"

namespace ird {

// Identifies one record. A record that is deleted and made again has the same name and another uid.
struct Reference {
  std::string name;
  std::string uid;

  bool operator==(const Reference&) const = default;
};

struct Record {
  std::string collection;  // What `List` groups by, as in "posteriors".
  std::string name;  // Unique across collections. UTF-8 without NUL, as are `collection` and `uid`.
  std::string uid;
  std::string fingerprint;              // Bytes that tell a repeated request from a different one.
  std::string summary;                  // A few bytes, which every read returns.
  std::string bulk;                     // Up to kMaxBulkBytes, which only a full read returns.
  std::vector<Reference> dependencies;  // A full read returns them, distinct and in name order.

  bool operator==(const Record&) const = default;
};

inline constexpr int64_t kMaxBulkBytes = 900'000'000;  // Both databases stop at about 1 GB a value.

enum class Detail { kSummary, kFull };

struct ListQuery {
  std::string collection;
  std::string prefix;  // Only names that start with this.
  std::string after;   // Only names past this: the last of the page before.
  int limit = 100;
};

struct Page {
  std::vector<Record> records;  // As summaries, in the byte order of their names.
  bool more = false;
};

// Small values of one kind, by key, that are kept beside a record and deleted with it.
using Notes = std::map<std::string, std::string>;

inline constexpr int kMostVersions = 1000;

// Every method is atomic and thread-safe, and sees every write that any process has been told
// succeeded. Any may fail with UNAVAILABLE (the database is out of reach; safe to repeat),
// RESOURCE_EXHAUSTED (its disk is full) or DATA_LOSS (it is damaged). Each stops waiting for the
// database when `context` is interrupted, and a write is then dropped unless its commit had begun.
class Store {
 public:
  virtual ~Store() = default;

  // Returns the summary of the record that now has the name, once it is on disk: this one, or an
  // earlier one with the same fingerprint. ALREADY_EXISTS if the earlier one has another;
  // FAILED_PRECONDITION if a dependency has been deleted, even if it was made again.
  virtual absl::StatusOr<Record> Create(const Record& record, const Context& context = {}) = 0;

  // Uid, Get and Delete fail with NOT_FOUND if there is no such record. Uid is one index probe,
  // cheap enough for every request.
  virtual absl::StatusOr<std::string> Uid(const std::string& name, const Context& context = {}) = 0;
  virtual absl::StatusOr<Record> Get(const std::string& name, Detail detail,
                                     const Context& context = {}) = 0;
  // FAILED_PRECONDITION while other records depend on this one; the message names some of them. If
  // `uid` is given and the record has another, NOT_FOUND.
  virtual absl::Status Delete(const std::string& name, const std::string& uid = "",
                              const Context& context = {}) = 0;

  // A page ends early once its summaries pass 2 MiB.
  virtual absl::StatusOr<Page> List(const ListQuery& query, const Context& context = {}) = 0;

  // Compare-and-swap: gives the record the summary and dependencies of `next` if its summary is
  // still `old`, and is otherwise ABORTED. `old` is kept as version `version`. Only the last
  // kMostVersions versions are kept.
  virtual absl::Status Replace(const Record& next, const std::string& old, int64_t version,
                               const Context& context = {}) = 0;
  // Up to `limit` earlier summaries with versions below `before`, the newest first.
  virtual absl::StatusOr<std::vector<std::string>> Versions(const std::string& name, int64_t before,
                                                            int limit,
                                                            const Context& context = {}) = 0;

  virtual absl::StatusOr<Notes> ReadNotes(const std::string& name, const std::string& kind,
                                          const Context& context = {}) = 0;
  // Applies `edit` to the notes of that kind, and stores the result. `edit` may be called more than
  // once. NOT_FOUND if `owner` is gone.
  virtual absl::Status EditNotes(const Reference& owner, const std::string& kind,
                                 absl::FunctionRef<void(Notes&)> edit,
                                 const Context& context = {}) = 0;
};

// `location` is a postgresql:// or postgres:// URI, ":memory:", or the path of an SQLite file. A
// store is made where there is none, and one of an earlier format is migrated. One from a newer
// release, or a database that is not ours, is refused untouched with FAILED_PRECONDITION.
absl::StatusOr<std::unique_ptr<Store>> OpenStore(const std::string& location);

// `location` as it may be logged: without its password.
std::string DescribeStore(const std::string& location);

// Copies a snapshot of the store at `from`, which may be in use, to `to`, which must be new or
// empty. It copies everything or nothing, and returns the number of records.
absl::StatusOr<int64_t> CopyStore(const std::string& from, const std::string& to);

}  // namespace ird
