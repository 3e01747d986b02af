// Arrays in .npy and CSV files, and the rewards read from them.

#include "client/formats/array.h"
#include "client/formats/rewards.h"
#include "tests/formats/folder.h"

namespace ird::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::UnorderedElementsAre;

absl::StatusOr<Array> Parse(const std::string& name, const std::string& bytes) {
  return ReadArrayFile(name, Folder{{name, bytes}}.reader());
}

template <typename T>
std::string Message(const absl::StatusOr<T>& result) {
  return std::string(result.status().message());
}

TEST(Npy, ReadsEveryTypeAndOrder) {
  for (const std::string& bytes :
       {Npy("<f8", "(2, 3)", Bytes<double>({1, 2, 3, 4, 5, 6})),
        Npy("<f4", "(2, 3)", Bytes<float>({1, 2, 3, 4, 5, 6})),
        Npy("|u1", "(2, 3)", Bytes<uint8_t>({1, 4, 2, 5, 3, 6}), true),
        Npy(">i2", "(2, 3)", Bytes<uint8_t>({0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6}))}) {
    const absl::StatusOr<Array> array = Parse("a.NPY", bytes);
    ASSERT_TRUE(array.ok()) << array.status();
    EXPECT_THAT(array->shape, ElementsAre(2, 3));
    EXPECT_THAT(array->values, ElementsAre(1, 2, 3, 4, 5, 6));
  }
  EXPECT_THAT(Parse("a", Npy("|i1", "(1,)", "\xff"))->values, ElementsAre(-1));
}

TEST(Npy, NamesWhatItCannotRead) {
  const std::string whole = Npy("<f8", "(2,)", Bytes<double>({1, 2}));
  for (size_t size = 6; size < whole.size(); ++size) {
    EXPECT_THAT(Message(Parse("a.npy", whole.substr(0, size))), HasSubstr("a.npy: truncated"));
  }
  EXPECT_THAT(Message(Parse("a.npy", Npy("|O", "(1,)", "pickle"))),
              HasSubstr("the dtype is \"|O\""));
  EXPECT_THAT(Message(Parse("a.npy", Npy("<f8", "(1, 2)", Bytes<double>({1, NAN})))),
              HasSubstr("(0, 1) is nan"));
  EXPECT_THAT(Message(Parse("a.npy", Npy("<f8", "(2000000000, 2000000000)", ""))),
              HasSubstr("must hold from 1 to"));
  EXPECT_THAT(Message(Parse("a.npz", "PK\x03\x04")), HasSubstr("numpy.save"));
}

TEST(Npy, StacksFeaturesOnItsLastAxis) {
  const Folder folder = {{"w.yaml", "grid: {map: '..', terrains: {'.': {}}, layers: {x: x.npy}}"},
                         {"x.npy", Npy("|u1", "(1, 2, 3)", Bytes<uint8_t>({1, 2, 3, 4, 5, 6}))}};
  EXPECT_THAT(folder.Read("w.yaml").mdp, IsMdp(R"(grid { rows: ".." terrains { symbol: "." }
    layers { name: "x_0" values: [1, 4] } layers { name: "x_1" values: [2, 5] } layers { name: "x_2" values: [3, 6] } })"));
}

TEST(Csv, ReadsWhatSpreadsheetsSaveAndNamesTheRest) {
  EXPECT_THAT(Parse("a.csv",
                    "\xEF\xBB\xBF"
                    "1, \"2\",\r\n,,\r\n3,4e0,\r\n\r\n")
                  ->values,
              ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(Message(Parse("a.csv", "1,2\n3\n")), HasSubstr("a.csv:2: this row has 1 columns"));
  EXPECT_THAT(Message(Parse("a.csv", "1,2\n,4\n")),
              HasSubstr("a.csv:2: expected a finite number in column 1"));
  EXPECT_THAT(Message(Parse("a.csv", "1,5;2,5\n")), HasSubstr("write 1234.5"));
  for (const char* text : {"1;2\n3;4\n", "1\t2\r\n3\t4\r\n\r\n"})
    EXPECT_THAT(Parse("a.csv", text)->values, ElementsAre(1, 2, 3, 4));
}

TEST(Weights, ComeFromPairsOrAFile) {
  const Folder folder = {{"w.yaml", "dirt: -1\nwet floor: 2.5"},
                         {"w.json", R"({"values": {"dirt": -1, "wet floor": 2.5}})"},
                         {"list.yaml", "- {a: 1}\n- {b: 2}"}};
  for (const char* text :
       {"dirt=-1,wet floor=2.5", " dirt = -1, wet floor=+2.5,", "w.yaml", "w.json"}) {
    const absl::StatusOr<v1::Weights> weights = ReadWeights(text, folder.reader());
    ASSERT_TRUE(weights.ok()) << weights.status();
    const std::map<std::string, double> values(weights->values().begin(), weights->values().end());
    EXPECT_THAT(values, UnorderedElementsAre(Pair("dirt", -1), Pair("wet floor", 2.5)));
  }
  EXPECT_EQ(ReadWeightsList("list.yaml", folder.reader())->at(1).values().at("b"), 2);
  EXPECT_THAT(Message(ReadWeights("a=1,a=2")), HasSubstr("twice"));
  EXPECT_THAT(Message(ReadWeights("a=1,5")), HasSubstr("found \"5\""));
  EXPECT_THAT(Message(ReadWeights("a=nan")), HasSubstr("found \"a=nan\""));
  EXPECT_THAT(Message(ReadWeights("a:1", folder.reader())), HasSubstr("FEATURE=NUMBER"));
}

TEST(RewardTable, IsFlattenedRowByRow) {
  const Folder folder = {{"t.json", "[[1, 2], [3, 4]]"}};
  EXPECT_THAT(ReadRewardTable("t.json", folder.reader())->values(), ElementsAre(1, 2, 3, 4));
}

TEST(Samples, AreRowsUnderNames) {
  const Folder folder = {{"s.csv", "# dirt,\"'=a,b\"\n1,2\n3,4\n"},
                         {"bare.csv", "1,2\n3,4\n"},
                         {"indexed.csv", ",a\n0,1\n"}};
  const absl::StatusOr<v1::RewardSamples> samples = ReadSamples("s.csv", folder.reader());
  ASSERT_TRUE(samples.ok()) << samples.status();
  EXPECT_THAT(samples->feature_names(), ElementsAre("dirt", "=a,b"));
  EXPECT_THAT(samples->weights(), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(Message(ReadSamples("bare.csv", folder.reader())),
              HasSubstr("must name the features"));
  EXPECT_THAT(Message(ReadSamples("indexed.csv", folder.reader())),
              HasSubstr("without row numbers"));
}

}  // namespace
}  // namespace ird::formats
