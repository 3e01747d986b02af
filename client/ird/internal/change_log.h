// The changes that a robot has sensed: the latest at each place, oldest first.
#pragma once

#include <list>
#include <map>
#include <string>

#include "ird/v1/control.pb.h"

namespace ird {

// Order matters because only the server can tell that a pose and a cell are one place.
class ChangeLog {
 public:
  void Add(const v1::CellChange& change) {
    Remove(change);
    by_place_[Place(change)] = changes_.insert(changes_.end(), change);
  }

  // Forgets the change at the same place.
  void Remove(const v1::CellChange& change) {
    if (auto node = by_place_.extract(Place(change))) changes_.erase(node.mapped());
  }

  void MoveTo(ChangeLog& other) {
    for (const v1::CellChange& change : changes_) other.Add(change);
    changes_.clear();
    by_place_.clear();
  }

  void AppendTo(v1::ControlRequest& request) const {
    request.mutable_changes()->Add(changes_.begin(), changes_.end());
  }

 private:
  static std::string Place(v1::CellChange change) {
    change.clear_features();
    change.clear_blocked();
    return change.SerializeAsString();
  }

  std::list<v1::CellChange> changes_;
  std::map<std::string, std::list<v1::CellChange>::iterator> by_place_;
};

}  // namespace ird
