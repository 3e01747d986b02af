#include "server/store/schema.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "base/status.h"

namespace ird::store {
namespace {

// Bulk has its own table so that lookups and lists never page through it. The foreign keys are a
// second line of defence, deferred so that a copy may insert records in any order.
constexpr char kRecords[] = R"sql(
CREATE TABLE ird_records (
  name $0 PRIMARY KEY,
  uid TEXT NOT NULL,
  collection $0 NOT NULL,
  fingerprint $1 NOT NULL,
  checksum TEXT NOT NULL,
  summary $1 NOT NULL);
CREATE INDEX ird_records_by_collection ON ird_records (collection, name);
CREATE TABLE ird_bulk (
  name $0 PRIMARY KEY REFERENCES ird_records ON DELETE CASCADE,
  checksum TEXT NOT NULL,
  bulk $1 NOT NULL);
CREATE TABLE ird_dependencies (
  name $0 NOT NULL REFERENCES ird_records ON DELETE CASCADE,
  needs $0 NOT NULL REFERENCES ird_records DEFERRABLE INITIALLY DEFERRED,
  PRIMARY KEY (name, needs));
CREATE INDEX ird_dependencies_by_need ON ird_dependencies (needs, name);
$2)sql";

constexpr char kNotes[] = R"sql(
CREATE TABLE ird_notes (
  name $0 NOT NULL REFERENCES ird_records ON DELETE CASCADE,
  kind $0 NOT NULL,
  key $0 NOT NULL,
  checksum TEXT NOT NULL,
  value $1 NOT NULL,
  PRIMARY KEY (name, kind, key)))sql";

// kSteps[i] migrates a store from format i to format i + 1.
constexpr std::array<const char*, kFormat> kSteps = {kRecords, kNotes};

}  // namespace

absl::Status Transact(Connection& connection, const std::string& begin,
                      absl::FunctionRef<absl::Status()> work) {
  absl::Status status = connection.Execute(begin);
  if (status.ok()) status = work();
  // A caller that has left takes its write to have failed, so do not commit it.
  if (status.ok()) status = connection.context().Check();
  if (status.ok()) status = connection.Execute("COMMIT");
  // Some failures end the transaction themselves; one that stays open makes the connection unfit
  // for reuse.
  if (!status.ok()) connection.Execute("ROLLBACK").IgnoreError();
  return status;
}

absl::Status CheckFormat(int format) {
  if (format < 1) return absl::FailedPreconditionError("it is not an ird store");
  if (format <= kFormat) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("a newer release of ird wrote it, in format ",
                                                    format, "; this one reads format ", kFormat));
}

absl::Status CheckFormat(Connection& connection) {
  IRD_ASSIGN_OR_RETURN(const int format, connection.Format());
  return CheckFormat(format);
}

absl::Status EnsureTables(Connection& connection, const Dialect& dialect) {
  IRD_ASSIGN_OR_RETURN(const int format, connection.Format());
  if (format != 0) IRD_RETURN_IF_ERROR(CheckFormat(format));
  for (int step = format; step < kFormat; ++step) {
    IRD_RETURN_IF_ERROR(connection.Execute(
        absl::Substitute(kSteps[step], dialect.name_type, dialect.bytes_type, dialect.finish)));
  }
  return connection.Execute(absl::Substitute(dialect.set_format, kFormat));
}

}  // namespace ird::store
