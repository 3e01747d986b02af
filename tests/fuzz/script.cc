#include "tests/fuzz/script.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/library_logs.h"
#include "google/protobuf/text_format.h"

namespace ird::test {

using google::protobuf::TextFormat;

std::unique_ptr<google::protobuf::Message> NewRequest(const std::string& method) {
  const auto* found = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      "ird.v1.IrdService." + method);
  if (found == nullptr) return nullptr;
  return std::unique_ptr<google::protobuf::Message>(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype(found->input_type())
          ->New());
}

std::vector<ScriptedCall> ParseScript(absl::string_view text) {
  SilenceLibraries();
  std::vector<ScriptedCall> calls;
  for (const absl::string_view paragraph : absl::StrSplit(text, "\n\n")) {
    const std::pair<std::string, absl::string_view> parts =
        absl::StrSplit(paragraph, absl::MaxSplits(' ', 1));
    const auto request = NewRequest(parts.first);
    if (request == nullptr) continue;
    if (absl::string_view body = parts.second; absl::ConsumePrefix(&body, "0x")) {
      calls.push_back({parts.first, absl::HexStringToBytes(body)});
    } else if (TextFormat::ParseFromString(std::string(body), request.get())) {
      calls.push_back({parts.first, request->SerializeAsString()});
    }
  }
  return calls;
}

std::string PrintScript(const std::vector<ScriptedCall>& calls) {
  TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseShortRepeatedPrimitives(true);
  std::string text;
  for (const auto& [method, wire] : calls) {
    const auto request = NewRequest(method);
    std::string body;
    // Unknown fields are printed by number, which the text format does not read back.
    const bool printable = request->ParseFromString(wire) &&
                           printer.PrintToString(*request, &body) &&
                           TextFormat::ParseFromString(body, request.get());
    absl::StrAppend(&text, method, " ", printable ? body : "0x" + absl::BytesToHexString(wire),
                    "\n\n");
  }
  return text;
}

}  // namespace ird::test
