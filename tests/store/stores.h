// Fresh stores of each kind, and records to put in them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "server/store/store.h"
#include "tests/store/postgres_cluster.h"

namespace ird::test {

MATCHER_P2(Fails, code, words, "") {
  *result_listener << arg.ToString();
  return arg.code() == code && arg.message().find(words) != absl::string_view::npos;
}

class StoreFixture : public ::testing::Test {
 protected:
  // `kind` is "memory", "sqlite" or "postgres".
  std::string NewLocation(const std::string& kind) {
    if (kind == "memory") return ":memory:";
    if (kind == "postgres") return PostgresCluster::Shared().NewDatabase();
    return folder_ / (std::to_string(++files_) + ".db");
  }

  TemporaryFolder folder_;
  int files_ = 0;
};

inline std::unique_ptr<Store> MustOpen(const std::string& location) {
  return OpenStore(location).value();
}

// Its collection is the first part of its name.
inline Record Sample(const std::string& name, const std::vector<Record>& needs = {},
                     const std::string& version = "1") {
  Record record{.collection = name.substr(0, name.find('/')),
                .name = name,
                .uid = name + "#" + version,
                .fingerprint = "request " + version,
                .summary = "summary of " + name,
                .bulk = "bulk of " + name};
  for (const Record& need : needs) record.dependencies.push_back({need.name, need.uid});
  return record;
}

inline Record SummaryOf(Record record) {
  record.bulk.clear();
  record.dependencies.clear();
  return record;
}

inline std::string KindName(const ::testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace ird::test
