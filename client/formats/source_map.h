// Leads from the API field that a server refused back to the line of the user's file.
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

  // Where `refusal` starts with `request_field` ("mdp", "inline_mdp"), the request's field that
  // held the message, puts the place in its stead: "mdp.grid.slip: ..." becomes "yard.yaml:7:
  // grid.slip: ...". Any other status comes back as it is.
  absl::Status Locate(absl::string_view request_field, absl::Status refusal) const;

 private:
  absl::flat_hash_map<std::string, std::string> places_;
};

}  // namespace ird::formats
