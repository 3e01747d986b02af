// ird demo: the paper's Lavaland, from the designer's reward to the two robots' paths.
#include <iostream>

#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "client/cli/shell/temporary_resources.h"
#include "client/formats/rewards.h"
#include "client/formats/world.h"
#include "client/pictures/pictures.h"
#include "demo_worlds.h"

namespace ird::cli {
namespace {

using pictures::kIrdRobot;
using pictures::kLiteralRobot;

constexpr char kWritten[] = "dirt=-1,grass=-3,target=1";

struct Story {
  v1::Mdp yard;
  v1::Mdp volcano;
  v1::PlanResponse training;
  v1::Posterior posterior;
  v1::PlanResponse literal;
  v1::PlanResponse wary;
};

absl::StatusOr<v1::Mdp> Parse(const std::string& text) {
  const auto read = [&](const std::filesystem::path& /*file*/) { return text; };
  IRD_ASSIGN_OR_RETURN(formats::World world, formats::ReadWorld("demo.yaml", {}, read));
  return std::move(world.mdp);
}

absl::StatusOr<Story> Play(const Client& client, int64_t seed) {
  Story story;
  IRD_ASSIGN_OR_RETURN(story.yard, Parse(kYard));
  IRD_ASSIGN_OR_RETURN(story.volcano, Parse(kVolcano));
  v1::ProxyReward proxy;
  IRD_ASSIGN_OR_RETURN(*proxy.mutable_weights(), formats::ReadWeights(kWritten));

  TemporaryResources scratch(client);
  IRD_ASSIGN_OR_RETURN(const std::string yard, scratch.Store(story.yard));
  IRD_ASSIGN_OR_RETURN(const std::string written, scratch.Store(yard, proxy));
  v1::InferenceOptions options;
  options.set_seed(seed);
  IRD_ASSIGN_OR_RETURN(const std::string posterior, scratch.Infer({written}, options));
  IRD_ASSIGN_OR_RETURN(story.posterior, client.GetPosterior(posterior, v1::VIEW_BASIC));

  v1::PlanRequest request;
  *request.mutable_reward()->mutable_weights() = proxy.weights();
  request.set_mdp(yard);
  IRD_ASSIGN_OR_RETURN(story.training, client.Plan(request));
  *request.mutable_inline_mdp() = story.volcano;
  IRD_ASSIGN_OR_RETURN(story.literal, client.Plan(request));
  request.mutable_reward()->set_posterior(posterior);
  IRD_ASSIGN_OR_RETURN(story.wary, client.Plan(request));
  return story;
}

pictures::Path PathOf(const char* label, const v1::Mdp& mdp, const v1::PlanResponse& plan) {
  return pictures::PathOfStates(label, mdp.grid(), plan.states());
}

std::vector<std::string> Outcome(const char* robot, const Story& story,
                                 const v1::PlanResponse& plan) {
  const auto lava = plan.expected_features().find("lava");
  return {robot, Number(lava == plan.expected_features().end() ? 0 : lava->second),
          absl::StrCat(PathOf(robot, story.volcano, plan).cells.size() - 1),
          Percent(plan.goal_probability())};
}

void Tell(const Story& story, const pictures::Terminal& terminal) {
  Paragraph("1. A designer looks at a yard, and writes a reward that works there: ", kWritten,
            ".\n");
  std::cout << pictures::TerminalMaps(
      {{"The yard", &story.yard.grid(), {PathOf(kLiteralRobot, story.yard, story.training)}}},
      terminal);

  Say("");
  Paragraph("2. IRD takes that reward as evidence, and infers what they may have meant.");
  PrintWeights(story.posterior);

  Paragraph(
      "3. The robot is sent somewhere new. Never seen in training: ",
      Listed(story.wary.unseen_features()),
      ". To the written reward that ground is free; to the posterior it could be anything.\n");
  const v1::Grid* volcano = &story.volcano.grid();
  std::cout << pictures::TerminalMaps(
      {{"The literal robot", volcano, {PathOf(kLiteralRobot, story.volcano, story.literal)}},
       {"The IRD robot", volcano, {PathOf(kIrdRobot, story.volcano, story.wary)}}},
      terminal);
  Say("");
  PrintTable({{"", "steps on lava", "moves", "arrives"},
              Outcome(kLiteralRobot, story, story.literal),
              Outcome(kIrdRobot, story, story.wary)});
}

absl::Status Draw(const Story& story, const std::string& file) {
  return pictures::SaveMaps(file, {{"Training: the reward is written for this world",
                                    &story.yard.grid(),
                                    {PathOf(kLiteralRobot, story.yard, story.training)}},
                                   {"Deployment: nobody thought of lava",
                                    &story.volcano.grid(),
                                    {PathOf(kIrdRobot, story.volcano, story.wary),
                                     PathOf(kLiteralRobot, story.volcano, story.literal)}}});
}

class Demo : public Command {
  void Declare(Flags& flags) override {
    flags.Add("--seed N", &seed_, "For the inference. Default: 0");
    AddPictureFlag(flags, "--picture", &picture_, "Draw both worlds");
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.ConnectOrStart());
    IRD_ASSIGN_OR_RETURN(const Story story, Play(client, seed_));
    if (!picture_.empty()) IRD_RETURN_IF_ERROR(Draw(story, picture_));
    if (session.json()) {
      return PrintJson(
          {{"posterior", &story.posterior}, {"literal", &story.literal}, {"ird", &story.wary}});
    }
    Tell(story, session.terminal());
    return absl::OkStatus();
  }

  int64_t seed_ = 0;
  std::string picture_;
};

const Registration<Demo> kDemo("demo", "Watch one robot cross lava and another go round it");

}  // namespace
}  // namespace ird::cli
