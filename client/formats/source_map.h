// Maps the API field that a server refused back to a line of the user's file.
#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace ird::formats {

class SourceMap {
 public:
  // `field` is relative to the message that was read, as in "grid.rows[3]"; `place` is "FILE:LINE".
  void Add(std::string field, std::string place);

  // The place of `field`, or else of the nearest field that holds it. "" stands for the whole file.
  std::string Find(absl::string_view field) const;

  // `request_field` is the field of the request that held the world ("mdp" or "inline_mdp"). If
  // `refusal` is about something inside it, replaces that prefix with the file and line:
  // "mdp.grid.slip: ..." becomes "yard.yaml:7: grid.slip: ...". Returns any other status unchanged.
  absl::Status Locate(absl::string_view request_field, absl::Status refusal) const;

 private:
  absl::flat_hash_map<std::string, std::string> places_;
};

}  // namespace ird::formats
