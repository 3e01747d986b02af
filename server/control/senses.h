// Reads one robot's sensor reports into a Perception, and saves and restores that as the stream's
// `memory`.
#pragma once

#include <optional>

#include "core/perception/perception.h"
#include "ird/v1/control.pb.h"
#include "server/planners/setting.h"

namespace ird::server {

using Memory = google::protobuf::Map<int32_t, std::string>;

// Called for each part of a report that is rejected. `hides` is whether that part might have told
// of a hazard.
using Reject = absl::FunctionRef<void(const absl::Status&, bool hides)>;

class Senses {
 public:
  // The world of `setting` must outlive this object, and `message` must have passed
  // CheckPerception.
  Senses(const Setting& setting, const v1::Perception& message, bool is_route);

  void Apply(const v1::ControlRequest& report, double time, const Context& context, Reject reject);
  CellChanges TakeChanges() { return perception_ ? perception_->TakeChanges() : CellChanges(); }

  // Saves the blocks that have changed since the last call, and with `all` the others too. A block
  // that has become empty is saved as "".
  void Save(bool all, Memory& memory);
  absl::Status Restore(int block, const std::string& bytes, const Context& context);

 private:
  absl::Status Apply(const v1::CellChange& change, bool& hides);
  absl::Status Apply(const v1::Patch& patch, const Context& context);
  absl::Status CheckPriced(absl::string_view field) const;

  const Site* site_;  // Null if the world is tabular. `perception_` is then empty.
  std::optional<Perception> perception_;
  bool is_table_;
};

}  // namespace ird::server
