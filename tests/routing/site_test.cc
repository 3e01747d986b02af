#include "core/mdp/site.h"

#include <gmock/gmock.h>

#include "tests/routing/maps.h"

namespace ird::test {
namespace {

const std::vector<std::string> kPriced = {"dirt", "grass"};

// Every state has a way to the goal, which is the last, well within the horizon.
void ExpectAllArrive(const Mdp& mdp) {
  std::vector<bool> arrives(mdp.state_count());
  arrives.back() = true;
  for (int move = 0; move < mdp.horizon() / 3; ++move) {
    const std::vector<bool> before = arrives;
    for (int pair = 0; pair < mdp.state_count() * mdp.action_count(); ++pair) {
      if (before[mdp.sparse()->next_states[pair]]) arrives[pair / mdp.action_count()] = true;
    }
  }
  EXPECT_THAT(arrives, testing::Each(true));
  EXPECT_TRUE(mdp.features().rows().row(mdp.features().kind(mdp.state_count() - 1)).isZero());
}

TEST(CoarsenSite, LeavesOutWhatHasNoPriceAndCountsTheRest) {
  const auto site = Draw({"..gL#", "k.gL."});
  const CoarseSite coarse = CoarsenSite(*site, kPriced, {}).value();
  EXPECT_THAT(coarse.unpriced_features, testing::ElementsAre("lava"));
  EXPECT_EQ(site->features().Name(site->features().rows().transpose() * coarse.kept_counts),
            (NamedValues{{"dirt", 4}, {"grass", 2}, {"lava", 0}}));
  ExpectAllArrive(*coarse.mdp);
}

TEST(CoarsenSite, TakesASingleCellButNotNone) {
  ExpectAllArrive(*CoarsenSite(*Draw({"."}), kPriced, {})->mdp);
  EXPECT_THAT(std::string(CoarsenSite(*Draw({"L#"}), kPriced, {}).status().message()),
              testing::HasSubstr("lava"));
}

TEST(CoarsenSite, KeepsAFeatureOfOneCellAndStartsOnIt) {
  Rows rows(300, std::string(300, '.'));
  rows[170][120] = 'g';
  const CoarseSite coarse = CoarsenSite(*Draw(rows), kPriced, {}).value();
  const FeatureTable& features = coarse.mdp->features();
  double on_grass = 0;
  for (const Outcome& start : coarse.mdp->initial()) {
    if (features.rows()(features.kind(start.state), *features.Find("grass")) > 0) {
      on_grass += start.probability;
    }
  }
  EXPECT_NEAR(on_grass, 0.5, 0.01);
}

TEST(CoarsenSite, JoinsNoRoomsThatAWallParts) {
  Rows rows(100, std::string(50, '.') + "#" + std::string(50, 'g'));
  const CoarseSite coarse = CoarsenSite(*Draw(rows), kPriced, {}).value();
  const Mdp& mdp = *coarse.mdp;
  const auto row = [&](int state) { return mdp.features().rows().row(mdp.features().kind(state)); };
  for (int pair = 0; pair < mdp.state_count() * mdp.action_count(); ++pair) {
    const int next = mdp.sparse()->next_states[pair];
    EXPECT_TRUE(next == mdp.state_count() - 1 || row(next) == row(pair / mdp.action_count()));
  }
  ExpectAllArrive(mdp);
}

TEST(CoarsenSite, StaysSmallOnSpeckleCorridorsAndLayers) {
  std::mt19937 random(0);
  Rows speckle(300, std::string(300, '.'));
  std::vector<double> slope(300 * 300);
  for (int cell = 0; cell < 300 * 300; ++cell) {
    speckle[cell / 300][cell % 300] = "#.g#"[random() % 4];
    slope[cell] = std::uniform_real_distribution<double>()(random);
  }
  for (const auto& site :
       {Draw(speckle, true, {{"slope", slope}}), Draw({std::string(50'000, '.')})}) {
    const CoarseSite coarse = CoarsenSite(*site, {"dirt", "grass", "slope"}, {}).value();
    EXPECT_LT(coarse.mdp->transition_count() * coarse.mdp->horizon(), 500'000);
    ExpectAllArrive(*coarse.mdp);
  }
}

}  // namespace
}  // namespace ird::test
