// What every kind of store must do.
#include <atomic>
#include <map>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/store/stores.h"

namespace ird::test {
namespace {

using ::testing::ElementsAre;
using enum absl::StatusCode;

class StoreTest : public StoreFixture, public ::testing::WithParamInterface<std::string> {
 protected:
  void Add(const Record& record) { ASSERT_EQ(store_->Create(record).status(), absl::OkStatus()); }

  std::vector<std::string> ListAll(ListQuery query) {
    std::vector<std::string> names;
    for (bool more = true; more;) {
      const Page page = store_->List(query).value();
      EXPECT_LE(std::ssize(page.records), query.limit);
      EXPECT_TRUE(!page.records.empty() || names.empty()) << "an empty last page was promised";
      for (const Record& record : page.records) names.push_back(query.after = record.name);
      more = page.more;
    }
    return names;
  }

  const std::string location_ = NewLocation(GetParam());
  std::unique_ptr<Store> store_ = MustOpen(location_);
};
INSTANTIATE_TEST_SUITE_P(Every, StoreTest, ::testing::Values("memory", "sqlite", "postgres"),
                         KindName);

TEST_P(StoreTest, ReturnsEveryByteAndTreatsNamesAsText) {
  Record record = Sample("mdps/'); DROP TABLE ird_records; -- $1 %_ é");
  for (int byte = 0; byte < 256; ++byte) record.bulk.push_back(byte);
  record.summary = record.fingerprint = std::string("\0\xff\\x00", 6);
  EXPECT_EQ(store_->Create(record).value(), SummaryOf(record));
  EXPECT_EQ(store_->Get(record.name, Detail::kFull).value(), record);
  EXPECT_EQ(store_->Get(record.name, Detail::kSummary).value(), SummaryOf(record));
  EXPECT_EQ(store_->Uid(record.name).value(), record.uid);

  const Record empty{.collection = "mdps", .name = "mdps/empty"};
  Add(empty);
  EXPECT_EQ(store_->Get(empty.name, Detail::kFull).value(), empty);

  Record large = Sample("mdps/large");
  large.bulk.resize(9 << 20, '\xee');
  Add(large);
  EXPECT_TRUE(store_->Get(large.name, Detail::kFull).value() == large);
}

TEST_P(StoreTest, RefusesToDeleteWhatIsNeededOrToBuildOnWhatIsGone) {
  const Record yard = Sample("mdps/yard");
  const Record outdoor = Sample("posteriors/outdoor", {yard, yard});
  Add(yard);
  Add(outdoor);
  EXPECT_THAT(store_->Delete(yard.name), Fails(kFailedPrecondition, "used by posteriors/outdoor"));
  EXPECT_TRUE(store_->Delete(outdoor.name).ok());
  EXPECT_TRUE(store_->Delete(yard.name).ok());
  EXPECT_THAT(store_->Delete(yard.name), Fails(kNotFound, "mdps/yard"));

  Add(Sample(yard.name, {}, "2"));
  EXPECT_THAT(store_->Create(outdoor).status(),
              Fails(kFailedPrecondition, "mdps/yard was deleted"));
  EXPECT_THAT(store_->Uid(outdoor.name).status(), Fails(kNotFound, outdoor.name));
}

TEST_P(StoreTest, ListsOneCollectionInByteOrderByPages) {
  for (const char* name : {"p/b/1", "p/a/2", "p/a-b/1", "p/ab/1", "p/a/10", "p/B/1", "q/a/1"}) {
    Add(Sample(name));
  }
  for (int limit : {1, 2, 3, 6, 7}) {
    EXPECT_THAT(ListAll({.collection = "p", .limit = limit}),
                ElementsAre("p/B/1", "p/a-b/1", "p/a/10", "p/a/2", "p/ab/1", "p/b/1"));
    EXPECT_THAT(ListAll({.collection = "p", .prefix = "p/a/", .limit = limit}),
                ElementsAre("p/a/10", "p/a/2"));
  }
  EXPECT_THAT(ListAll({.collection = "p", .prefix = "p/%"}), ElementsAre());
  EXPECT_THAT(store_->List({.collection = "q"})->records, ElementsAre(SummaryOf(Sample("q/a/1"))));

  for (const char* name : {"wide/1", "wide/2", "wide/3"}) {
    Record record = Sample(name);
    record.summary.resize(1'100'000);
    Add(record);
  }
  EXPECT_EQ(store_->List({.collection = "wide"})->records.size(), 2);
  EXPECT_EQ(ListAll({.collection = "wide"}).size(), 3);
}

TEST_P(StoreTest, AgreesWithAMapOnRandomOperations) {
  std::map<std::string, Record> model;
  std::mt19937 random(5);
  const auto any_name = [&] { return absl::StrCat("r/", random() % 6); };
  for (int step = 0; step < 300; ++step) {
    const std::string name = any_name();
    const bool exists = model.contains(name);
    if (random() % 2 == 0) {
      const std::string need = any_name();
      Record record = Sample(name, {}, absl::StrCat(random() % 2));
      record.uid = absl::StrCat(step);
      if (model.contains(need)) record.dependencies.push_back({need, model[need].uid});
      const auto stored = store_->Create(record);
      if (exists && model[name].fingerprint != record.fingerprint) {
        ASSERT_THAT(stored.status(), Fails(kAlreadyExists, name));
      } else {
        ASSERT_EQ(stored.value(), SummaryOf(model.try_emplace(name, record).first->second));
      }
    } else {
      const bool needed = std::ranges::any_of(model, [&](const auto& entry) {
        return std::ranges::count(entry.second.dependencies, name, &Reference::name) > 0;
      });
      ASSERT_EQ(store_->Delete(name).code(), needed   ? kFailedPrecondition
                                             : exists ? kOk
                                                      : kNotFound);
      if (!needed) model.erase(name);
    }
    const auto stored = store_->Get(name, Detail::kFull);
    ASSERT_EQ(stored.ok(), model.contains(name));
    ASSERT_TRUE(!stored.ok() || *stored == model[name]);
  }
}

// Two stores on one database stand for two servers.
class SharedStoreTest : public StoreTest {
 protected:
  const std::unique_ptr<Store> other_ = MustOpen(location_);
};
INSTANTIATE_TEST_SUITE_P(Durable, SharedStoreTest, ::testing::Values("sqlite", "postgres"),
                         KindName);

TEST_P(SharedStoreTest, SeesAnotherServersWritesAtOnceAndAfterReopening) {
  Add(Sample("mdps/yard"));
  EXPECT_EQ(other_->Uid("mdps/yard").value(), "mdps/yard#1");
  ASSERT_TRUE(store_->Delete("mdps/yard").ok());
  Add(Sample("mdps/yard", {}, "2"));
  EXPECT_EQ(other_->Uid("mdps/yard").value(), "mdps/yard#2");
  store_.reset();
  EXPECT_EQ(MustOpen(location_)->Uid("mdps/yard").value(), "mdps/yard#2");
}

TEST_P(SharedStoreTest, ARaceHasOneWinner) {
  for (int round = 0; round < 20; ++round) {
    const Record parent = Sample(absl::StrCat("mdps/", round));
    std::atomic<int> creations = 0;
    {
      const std::jthread rival([&] { creations += other_->Create(parent).ok(); });
      Record different = parent;
      different.fingerprint = "another request";
      creations += store_->Create(different).ok();
    }
    EXPECT_EQ(creations, 1);

    std::atomic<int> winners = 0;
    {
      const std::jthread rival([&] { winners += other_->Delete(parent.name).ok(); });
      winners += store_->Create(Sample(absl::StrCat("posteriors/", round), {parent})).ok();
    }
    EXPECT_EQ(winners, 1);
  }
}

TEST_P(SharedStoreTest, ServersMayStartTogetherOnAnEmptyDatabase) {
  const std::string location = NewLocation(GetParam());
  std::vector<std::jthread> servers;
  servers.reserve(4);
  for (int i = 0; i < 4; ++i) {
    servers.emplace_back([&] { EXPECT_EQ(OpenStore(location).status(), absl::OkStatus()); });
  }
}

TEST_P(SharedStoreTest, CopiesToEitherKindWhileInUse) {
  const Record base = Sample("z/base");
  const Record user = Sample("a/user", {base});  // Sorts before what it needs.
  Add(base);
  Add(user);
  for (const char* kind : {"sqlite", "postgres"}) {
    const std::string target = NewLocation(kind);
    EXPECT_EQ(CopyStore(location_, target).value(), 2);
    EXPECT_THAT(CopyStore(location_, target).status(), Fails(kFailedPrecondition, "already holds"));
    const auto copy = MustOpen(target);
    EXPECT_EQ(copy->Get(base.name, Detail::kFull).value(), base);
    EXPECT_EQ(copy->Get(user.name, Detail::kFull).value(), user);
    EXPECT_EQ(copy->Delete(base.name).code(), kFailedPrecondition);
  }
  EXPECT_THAT(CopyStore(location_, location_).status(),
              Fails(kFailedPrecondition, "already holds"));
}

}  // namespace
}  // namespace ird::test
