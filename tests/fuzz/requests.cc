// Serves a script of calls as the server would, on a fresh copy of the store fixture. Whatever is
// asked, the answer must be a result whose numbers are finite, or a refusal that blames the caller.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>

#include "absl/time/clock.h"
#include "server/catalog/names.h"
#include "server/method.h"
#include "tests/fuzz/script.h"

namespace ird::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Work that goes on far past this, because it never looks at its deadline, shows as a hang.
constexpr absl::Duration kDeadline = absl::Milliseconds(100);

void Require(bool holds, absl::string_view fault) {
  if (holds) return;
  std::cerr << "FAULT: " << fault << '\n';
  std::abort();
}

void RequireFinite(const Message& message) {
  const auto* reflection = message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection->ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool many = field->is_repeated();
    for (int i = 0; i < (many ? reflection->FieldSize(message, field) : 1); ++i) {
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        RequireFinite(many ? reflection->GetRepeatedMessage(message, field, i)
                           : reflection->GetMessage(message, field));
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
        Require(std::isfinite(many ? reflection->GetRepeatedDouble(message, field, i)
                                   : reflection->GetDouble(message, field)),
                field->full_name());
      } else {
        break;
      }
    }
  }
}

// Each record comes after those that it depends on.
std::vector<Record> ReadFixture() {
  const std::string copy =
      std::filesystem::temp_directory_path() / absl::StrCat("ird-fuzz-", getpid());
  std::filesystem::create_directory(copy);
  std::filesystem::copy_file(IRD_STORE_FIXTURE, copy + "/ird.db");
  const auto store = OpenStore(copy + "/ird.db").value();
  std::vector<Record> records;
  for (const auto& collection : {server::kMdps, server::kProxyRewards, server::kPosteriors}) {
    const Page page = store->List({.collection = collection.id}).value();
    for (const Record& record : page.records) {
      records.push_back(store->Get(record.name, Detail::kFull).value());
    }
  }
  std::filesystem::remove_all(copy);
  return records;
}

void Serve(absl::Span<const ScriptedCall> calls) {
  static const std::vector<Record> fixture = ReadFixture();
  const auto store = OpenStore(":memory:").value();
  for (const Record& record : fixture) store->Create(record).value();
  server::Backend backend(*store, {.memory_bytes = 256 << 20, .cache_bytes = 64 << 20});

  while (!calls.empty()) {
    const auto methods = server::Methods();
    const auto* method = std::ranges::find(methods, calls.front().method, &server::Method::name);
    Require(method != methods.end(), "an RPC has no handler");
    server::Call call(backend, [deadline = absl::Now() + kDeadline] {
      return absl::Now() < deadline ? absl::OkStatus() : absl::DeadlineExceededError("too slow");
    });
    const auto responder = method->open(call, RequireFinite);
    absl::Status status;
    do {  // A stream takes all the paragraphs in a row that name it.
      const auto response = responder->Answer(calls.front().wire);
      if (response.ok()) RequireFinite(**response);
      status = response.status();
      calls.remove_prefix(1);
    } while (status.ok() && method->is_stream() && !calls.empty() &&
             calls.front().method == method->name);
    Require(!absl::IsInternal(status) && !absl::IsUnknown(status) && !absl::IsDataLoss(status),
            status.ToString());
  }
}

}  // namespace
}  // namespace ird::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto calls = ird::test::ParseScript({reinterpret_cast<const char*>(data), size});
  if (!calls.empty()) ird::test::Serve(calls);
  return 0;
}
