// What each database does about strangers, damage, full disks and outages.
#include <sqlite3.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "tests/store/stores.h"

namespace ird::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using enum absl::StatusCode;

class SqliteTest : public StoreFixture {
 protected:
  // Like a process that crashes, the connection leaves its log unapplied when it closes.
  auto Run(const char* sql) {
    sqlite3* handle = nullptr;
    sqlite3_open(path_.c_str(), &handle);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    EXPECT_EQ(sqlite3_exec(handle, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    return std::unique_ptr<sqlite3, decltype(&sqlite3_close)>(handle, sqlite3_close);
  }

  std::string Contents() const {
    const std::string log = path_ + "-wal";
    return ReadFile(path_) + (std::filesystem::exists(log) ? ReadFile(log) : "");
  }

  void ExpectRefusedUntouched(const char* words) {
    const std::string before = Contents();
    EXPECT_THAT(OpenStore(path_).status(), Fails(kFailedPrecondition, words));
    EXPECT_THAT(CopyStore(path_, NewLocation("sqlite")).status(),
                Fails(kFailedPrecondition, words));
    const std::string other = NewLocation("sqlite");
    MustOpen(other);
    EXPECT_THAT(CopyStore(other, path_).status(), Fails(kFailedPrecondition, words));
    EXPECT_TRUE(Contents() == before);
  }

  const std::string path_ = NewLocation("sqlite");
};

TEST_F(SqliteTest, RefusesAFileThatIsNoDatabase) {
  for (const std::string& text : {std::string("\n"), std::string(5000, 'x')}) {
    std::ofstream(path_) << text;
    ExpectRefusedUntouched("not an ird store");
  }
}

TEST_F(SqliteTest, RefusesAnotherProgramsDatabase) {
  Run("PRAGMA user_version = 1; PRAGMA journal_mode = WAL; CREATE TABLE photos (name)");
  ExpectRefusedUntouched("not an ird store");
}

TEST_F(SqliteTest, RefusesANewerFormatInTheLogOrInTheFile) {
  MustOpen(path_);
  Run("PRAGMA user_version = 1000");
  ExpectRefusedUntouched("newer release");
  Run("PRAGMA wal_checkpoint(TRUNCATE)");
  ExpectRefusedUntouched("newer release");
}

TEST_F(SqliteTest, RefusesLocationsThatWouldLoseData) {
  for (const char* location : {"", "mysql://u:secret@db/ird", "host=db password=secret"}) {
    const absl::Status status = OpenStore(location).status();
    EXPECT_THAT(status, Fails(kInvalidArgument, "postgresql://"));
    EXPECT_THAT(status.ToString() + DescribeStore(location), Not(HasSubstr("secret")));
  }
  EXPECT_THAT(OpenStore(folder_ / "no/such.db").status(), Fails(kFailedPrecondition, "no/such.db"));
  EXPECT_FALSE(CopyStore(path_, NewLocation("sqlite")).ok());
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(SqliteTest, AcknowledgesNoWriteToAFileThatWasDeleted) {
  const auto store = MustOpen(path_);
  std::filesystem::remove(path_);
  EXPECT_THAT(store->Create(Sample("mdps/yard")).status(), Fails(kFailedPrecondition, "deleted"));
}

TEST_F(SqliteTest, NoticesOneFlippedBit) {
  ASSERT_TRUE(MustOpen(path_)->Create(Sample("mdps/yard")).ok());
  std::string bytes = ReadFile(path_);
  bytes.at(bytes.find("bulk of mdps/yard")) ^= 1;
  std::ofstream(path_, std::ios::binary) << bytes;
  EXPECT_THAT(MustOpen(path_)->Get("mdps/yard", Detail::kFull).status(),
              Fails(kDataLoss, "mdps/yard"));
  EXPECT_EQ(CopyStore(path_, NewLocation("sqlite")).status().code(), kDataLoss);
}

TEST_F(SqliteTest, ReadsGoOnWhileAWriteWaits) {
  const auto store = MustOpen(path_);
  ASSERT_TRUE(store->Create(Sample("mdps/old")).ok());
  auto writer = Run("BEGIN EXCLUSIVE; DELETE FROM ird_records");
  auto waiting = std::async(std::launch::async, [&] { return store->Create(Sample("mdps/new")); });
  EXPECT_EQ(store->Get("mdps/old", Detail::kFull).value(), Sample("mdps/old"));
  writer.reset();
  EXPECT_TRUE(waiting.get().ok());
}

TEST_F(SqliteTest, AWriteThatDoesNotFitFailsWholeAndTheStoreGoesOn) {
  ASSERT_TRUE(MustOpen(path_)->Create(Sample("mdps/old")).ok());
  Record large = Sample("mdps/large");
  large.bulk.resize(1 << 20);
  {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const absl::Cleanup restore = [&] { setrlimit(RLIMIT_FSIZE, &usual); };
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit tight{500'000, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    EXPECT_EQ(MustOpen(path_)->Create(large).status().code(), kResourceExhausted);
    const auto store = MustOpen(path_);
    EXPECT_EQ(store->Uid(large.name).status().code(), kNotFound);
    EXPECT_EQ(store->Get("mdps/old", Detail::kFull).value(), Sample("mdps/old"));
  }
  EXPECT_TRUE(MustOpen(path_)->Create(large).ok());
}

class PostgresTest : public StoreFixture {
 protected:
  PostgresCluster& cluster_ = PostgresCluster::Shared();
  const std::string uri_ = cluster_.NewDatabase();
};

TEST_F(PostgresTest, RidesOutARestartWithNothingLost) {
  cluster_.Administer(uri_, "ALTER ROLE ird SET synchronous_commit = off");
  const auto store = MustOpen(uri_);
  ASSERT_TRUE(store->Get("mdps/before", Detail::kFull).status().code() == kNotFound);
  ASSERT_TRUE(store->Create(Sample("mdps/before")).ok());
  cluster_.Crash();
  auto during =
      std::async(std::launch::async, [&] { return store->Create(Sample("mdps/during")); });
  cluster_.Start();
  // On a slow machine the restart may outlast the store's patience, and the call is then repeated.
  const absl::Status status = during.get().status();
  EXPECT_TRUE(status.ok() || absl::IsUnavailable(status)) << status;
  EXPECT_TRUE(store->Create(Sample("mdps/during")).ok());
  EXPECT_EQ(store->Get("mdps/before", Detail::kFull).value(), Sample("mdps/before"));
}

TEST_F(PostgresTest, RefusesANewerFormatEvenWhileRunning) {
  const auto store = MustOpen(uri_);
  cluster_.Administer(uri_, "UPDATE ird_format SET version = 1000");
  EXPECT_THAT(OpenStore(uri_).status(), Fails(kFailedPrecondition, "newer release"));
  EXPECT_THAT(store->Create(Sample("mdps/a")).status(),
              Fails(kFailedPrecondition, "newer release"));
}

TEST_F(PostgresTest, LeavesAStrangersTablesAlone) {
  cluster_.Administer(uri_, "CREATE TABLE ird_bulk (x int)");
  EXPECT_THAT(OpenStore(uri_).status(), Fails(kFailedPrecondition, "ird_bulk"));
  EXPECT_EQ(cluster_.Administer(uri_, "SELECT count(*) FROM pg_class WHERE relname LIKE 'ird%'"),
            "1");
}

TEST_F(PostgresTest, WorksInADatabaseOfAnotherEncodingAndCollation) {
  const auto store = MustOpen(cluster_.NewDatabase(
      "TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER icu ICU_LOCALE 'en'"));
  for (const char* name : {"p/a", "p/B", "p/雪"}) ASSERT_TRUE(store->Create(Sample(name)).ok());
  const Page page = store->List({.collection = "p", .prefix = "p/"}).value();
  ASSERT_EQ(page.records.size(), 3);
  EXPECT_EQ(page.records[0].name, "p/B");
  EXPECT_EQ(page.records[2].name, "p/雪");
}

TEST_F(PostgresTest, NeverRepeatsAPassword) {
  EXPECT_EQ(DescribeStore("postgresql://ird:secret@db:5433/robots?sslpassword=secret"),
            "postgresql://ird@db:5433/robots");
  for (const char* password : {"secret", "a@secret", "secret/a", "1/secret", "secret%zz"}) {
    const std::string uri = absl::StrReplaceAll(uri_, {{PostgresCluster::kPassword, password}});
    // A copy makes one attempt, where a server would wait for the database to come up.
    const absl::Status status = CopyStore(uri, NewLocation("sqlite")).status();
    EXPECT_FALSE(status.ok());
    EXPECT_THAT(status.ToString() + DescribeStore(uri), Not(HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace ird::test
