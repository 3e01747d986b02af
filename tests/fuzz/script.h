// The request fuzzer's input: calls, one to a paragraph. Each is an RPC's name, a space, and its
// request in protobuf's text format, or as "0x" and its bytes in hexadecimal.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"

namespace ird::test {

struct ScriptedCall {
  std::string method;
  std::string wire;  // The serialised request, which need not be valid.
};

// Paragraphs that are not calls are left out.
std::vector<ScriptedCall> ParseScript(absl::string_view text);
std::string PrintScript(const std::vector<ScriptedCall>& calls);

// An empty request for the RPC, or null if there is none of that name.
std::unique_ptr<google::protobuf::Message> NewRequest(const std::string& method);

}  // namespace ird::test
