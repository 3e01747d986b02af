// ird ask: puts questions to the designer until none is worth asking.
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "client/cli/arguments/price_list.h"
#include "client/cli/arguments/reward_flags.h"
#include "client/cli/arguments/trip_flags.h"
#include "client/cli/arguments/world_argument.h"
#include "client/cli/commands/publish.h"
#include "client/cli/reports/question_report.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

constexpr size_t kLongestStem = 48;

// Stores `mdp` under the id `stem`, or `stem`-2, `stem`-3 and so on if a different world has that
// id. If the same world is already stored there, returns its name.
absl::StatusOr<std::string> StoreOnce(const Client& client, const std::string& stem,
                                      const v1::Mdp& mdp) {
  for (int number = 1;; ++number) {
    const auto stored = client.CreateMdp(number == 1 ? stem : absl::StrCat(stem, "-", number), mdp);
    if (stored.ok()) return stored->name();
    if (!absl::IsAlreadyExists(stored.status())) return stored.status();
  }
}

// Makes a resource id from the letters and digits of a file's name.
std::string IdFor(const std::filesystem::path& file) {
  std::string id = absl::AsciiStrToLower(file.stem().string().substr(0, kLongestStem));
  std::ranges::replace_if(id, [](char letter) { return !absl::ascii_isalnum(letter); }, '-');
  const std::vector<std::string> words = absl::StrSplit(id, '-', absl::SkipEmpty());
  return words.empty() ? "world" : absl::StrJoin(words, "-");
}

class Ask : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    flags.Add("--posterior ID", &posterior_, "What is known so far");
    flags.Add("--yes", &yes_, "On a deployment, publish each answer without being asked again");
    const Flag pick = flags.Add("--pick LIST", &picks_,
                                "Answer the next questions with these choices, as in 2,1, instead "
                                "of reading standard input");
    flags
        .Add("--price LIST", &prices_,
             "Answer directly, as in gravel=dirt,mud=3*dirt,sand=-2. Terrain with no price stays "
             "unfamiliar")
        .Excludes(pick);
    flags.Add("--choices N", &choice_count_, "In each question, from 2 to 8. Default: 4");
    flags.Add("--seed N", &seed_, "Default: 0");
    AddPictureFlag(flags, "--picture", &picture_,
                   "Draw each question, or on a deployment what an answer changes, over the last");
    limits_.Declare(flags);
    Flags trip =
        flags.Under("The trip that matters (default on a site: one that tells the choices apart)");
    trip_.Declare(trip, /*required=*/false);
    flags.Examples({"ird ask examples/meadow.yaml --posterior outdoor",
                    "ird ask examples/meadow.yaml --posterior outdoor --price gravel=dirt",
                    "ird ask --deployment hall --price 'wet_floor=2*concrete' --yes"});
  }

  absl::Status Run(Session& session) override {
    session_ = &session;
    IRD_RETURN_IF_ERROR(Open());
    // Earlier answers are resumed only when no flag gives an answer. A flag's answer applies to the
    // posterior that was named, so running a script twice gives the same result.
    const bool answered = !picks_.empty() || !prices_.empty() || limits_.given();
    if (!answered && !world_.is_deployment()) IRD_RETURN_IF_ERROR(Resume());
    const v1::Posterior first = current_;
    v1::AnswerRequest direct;
    if (!prices_.empty()) IRD_RETURN_IF_ERROR(ReadPrices(prices_, direct));
    IRD_RETURN_IF_ERROR(limits_.Fill(direct));
    if (world_.is_deployment() && answered && picks_.empty()) {
      IRD_ASSIGN_OR_RETURN(const v1::AnswerResponse response, Publish(direct));
      return session.json() ? PrintJson(response) : absl::OkStatus();
    }
    IRD_RETURN_IF_ERROR(Suggest());
    if (direct.ByteSizeLong() > 0) IRD_RETURN_IF_ERROR(Submit(direct));
    for (const int pick : picks_) {
      IRD_RETURN_IF_ERROR(Show());
      IRD_RETURN_IF_ERROR(Pick(pick));
    }
    if (session.json()) {
      IRD_RETURN_IF_ERROR(Draw());
      return PrintJson({{"posterior", &current_}, {"question", &question_}});
    }
    if (!answered) IRD_RETURN_IF_ERROR(AskInteractively());
    return PrintSummary(first);
  }

  absl::Status Open() {
    if (!world_.typed().empty() && posterior_.empty() != world_.is_deployment())
      return absl::InvalidArgumentError("give either WORLD and --posterior, or --deployment");
    IRD_ASSIGN_OR_RETURN(client_, session_->Connect());
    IRD_ASSIGN_OR_RETURN(mdp_, world_.Load(*client_));
    if (!mdp_->has_grid() && !picture_.empty())
      return Invalid("--picture", "only a grid can be drawn");
    IRD_ASSIGN_OR_RETURN(
        current_, client_->GetPosterior(world_.is_deployment() ? world_.deployment().posterior()
                                                               : PosteriorName(posterior_),
                                        v1::VIEW_BASIC));

    request_.set_mdp(world_.stored_name());
    if (world_.is_file()) {  // Answers are stored under the world that they are about.
      IRD_ASSIGN_OR_RETURN(*request_.mutable_mdp(),
                           world_.Locate(StoreOnce(*client_, IdFor(world_.typed()), *mdp_)));
    }
    IRD_ASSIGN_OR_RETURN(const v1::Mdp stored, client_->GetMdp(request_.mdp(), v1::VIEW_BASIC));
    site_ = stored.summary().site();
    request_.set_choice_count(choice_count_);
    request_.set_seed(seed_);
    request_.set_include_behaviors(true);
    request_.set_robot_radius(trip_.radius());
    return trip_.given() ? trip_.Fill(request_, mdp_->grid().has_frame()) : absl::OkStatus();
  }

  // Moves on to the posterior that the designer's earlier answers about this world have made.
  absl::Status Resume() {
    v1::AnswerRequest answer;
    answer.set_posterior(current_.name());
    answer.set_mdp(request_.mdp());
    answer.set_resume(true);
    const absl::StatusOr<v1::AnswerResponse> resumed = client_->Answer(answer);
    if (absl::IsPermissionDenied(resumed.status()))
      return absl::OkStatus();  // A caller with the robot role may still see questions.
    IRD_RETURN_IF_ERROR(resumed.status());
    if (resumed->posterior().name() != current_.name())
      Note("Took up your earlier answers, which make ", ShortName(resumed->posterior().name()),
           ".");
    current_ = resumed->posterior();
    return absl::OkStatus();
  }

  absl::Status Suggest() {
    request_.set_posterior(current_.name());
    IRD_ASSIGN_OR_RETURN(question_, client_->SuggestQuestion(request_));
    return absl::OkStatus();
  }

  absl::Status Draw() const {
    if (picture_.empty()) return absl::OkStatus();
    return pictures::SaveMaps(picture_, ChoicePanels(question_, mdp_->grid()));
  }

  void PrintMaps(const std::vector<pictures::Panel>& panels) const {
    // Maps that must be shrunk anyway are shrunk further, so that they can be seen together.
    pictures::Terminal terminal = session_->terminal();
    if (std::ssize(mdp_->grid().rows(0)) > terminal.columns)
      terminal.columns = 3 * terminal.columns / 5;
    std::cout << pictures::TerminalMaps(panels, terminal) << '\n';
  }

  absl::Status Show() const {
    if (session_->json()) return absl::OkStatus();
    Say(Heading(question_), "\n");
    if (mdp_->has_grid()) {
      PrintMaps(ChoicePanels(question_, mdp_->grid()));
    }
    PrintChoices(question_, !site_ && (!mdp_->has_grid() || mdp_->grid().slip() > 0));
    Say("");
    return Draw();
  }

  absl::Status AskInteractively() {
    const bool terminal = isatty(STDIN_FILENO) != 0;
    for (bool shown = false; question_.worth_asking();) {
      if (!shown) IRD_RETURN_IF_ERROR(Show());
      std::cout << "Pick 1 to " << question_.choices_size()
                << ", give a price as in gravel=dirt, or type s to skip or q to quit: "
                << std::flush;
      std::string line;
      const bool ended = !std::getline(std::cin, line);
      Say(terminal || ended ? "" : line + "\n");
      absl::StripAsciiWhitespace(&line);
      if (ended || absl::EqualsIgnoreCase(line, "q")) break;
      const absl::Status status = HandleInput(line);
      shown = terminal && absl::IsInvalidArgument(status);
      if (!shown) IRD_RETURN_IF_ERROR(status);
      if (shown) Note(status.message());
    }
    return absl::OkStatus();
  }

  absl::Status HandleInput(const std::string& line) {
    if (int pick = 0; absl::SimpleAtoi(line, &pick)) return Pick(pick);
    if (absl::StrContains(line, '=')) {
      v1::AnswerRequest answer;
      IRD_RETURN_IF_ERROR(ReadPrices(line, answer));
      return Submit(answer);
    }
    if (!absl::EqualsIgnoreCase(line, "s")) {
      return absl::InvalidArgumentError(absl::StrCat("\"", line, "\" is not an answer"));
    }
    request_.set_seed(seed_ ^ ++skips_);
    return Suggest();
  }

  absl::Status Pick(int pick) {
    if (pick < 1 || pick > question_.choices_size()) {
      return absl::InvalidArgumentError(
          absl::StrCat("there is no choice ", pick, ": pick 1 to ", question_.choices_size()));
    }
    v1::AnswerRequest answer;
    *answer.mutable_pick()->mutable_choices() = question_.choices();
    answer.mutable_pick()->set_index(pick - 1);
    return Submit(answer);
  }

  absl::Status Submit(v1::AnswerRequest answer) {
    answer.set_posterior(current_.name());
    answer.set_mdp(request_.mdp());
    IRD_ASSIGN_OR_RETURN(const v1::AnswerResponse response,
                         world_.is_deployment() ? Publish(answer) : client_->Answer(answer));
    if (response.posterior().name().empty()) return absl::OkStatus();  // Only a preview.
    const v1::Posterior before = std::exchange(current_, response.posterior());
    if (current_.name() == before.name()) {
      Note(ShortName(before.name()), " has that already.");
      return absl::OkStatus();
    }
    if (HasSuppliedSamples(before) && !HasSuppliedSamples(current_)) {
      Note("note: the samples of ", ShortName(before.name()),
           " were supplied, and the new posterior is inferred without them");
    }
    const v1::Question asked = question_;
    IRD_RETURN_IF_ERROR(Suggest());
    if (session_->json() || world_.is_deployment()) return absl::OkStatus();
    PrintUnmapped(response.price_list());
    PrintChange(before, asked, current_, question_);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::AnswerResponse> Publish(v1::AnswerRequest answer) const {
    answer.set_deployment(world_.deployment().name());
    return PreviewAndPublish(*session_, *client_, std::move(answer), *mdp_, picture_, yes_);
  }

  // A map of the path that `posterior` gives: the route if a trip was given, or else the plan. A
  // refused route is drawn as far as the fence.
  absl::StatusOr<pictures::Panel> PanelOf(const std::string& when,
                                          const v1::Posterior& posterior) const {
    pictures::Panel panel = {when + ": " + ShortName(posterior.name()), &mdp_->grid()};
    if (!trip_.given()) {
      v1::PlanRequest request;
      request.set_mdp(request_.mdp());
      request.mutable_reward()->set_posterior(posterior.name());
      IRD_ASSIGN_OR_RETURN(const v1::PlanResponse plan, client_->Plan(request));
      panel.paths = {pictures::PathOfStates("the robot's way", mdp_->grid(), plan.states())};
      return panel;
    }
    v1::PlanRouteRequest request;
    request.set_mdp(request_.mdp());
    request.mutable_reward()->set_posterior(posterior.name());
    request.set_allow_partial(true);
    IRD_RETURN_IF_ERROR(trip_.Fill(request, mdp_->grid().has_frame()));
    IRD_ASSIGN_OR_RETURN(const v1::PlanRouteResponse route, client_->PlanRoute(request));
    panel.title += route.partial() ? ", refused" : ", granted";
    panel.paths = {{"the robot's way", {route.cells().begin(), route.cells().end()}}};
    return panel;
  }

  absl::Status PrintSummary(const v1::Posterior& first) const {
    const v1::Posterior& last = current_;
    if (last.name() != first.name() && !world_.is_deployment() && mdp_->has_grid()) {
      // The maps are skipped if planning fails, as it does on a site with no trip or for a
      // posterior with no written proxy.
      const auto before = PanelOf("Before", first);
      const auto after = PanelOf("After", last);
      if (before.ok() && after.ok()) {
        PrintMaps({*before, *after});
      }
    }
    if (!question_.worth_asking()) Say("Nothing more is worth asking about this world.");
    if (!question_.unfamiliar_features().empty()) {
      Say("The robot still keeps off ", Listed(question_.unfamiliar_features()),
          mdp_->has_grid() ? "; --price or --limit lets it onto what is harmless." : ".");
    }
    if (!world_.is_deployment()) Say("Use --posterior ", ShortName(last.name()), " from now on.");
    return absl::OkStatus();
  }

  WorldArgument world_;
  TripFlags trip_;
  LimitFlags limits_;
  std::string posterior_;
  std::vector<int> picks_;
  std::string prices_;
  int choice_count_ = 4;
  int64_t seed_ = 0;
  std::string picture_;
  bool yes_ = false;

  Session* session_ = nullptr;
  std::optional<Client> client_;
  const v1::Mdp* mdp_ = nullptr;
  bool site_ = false;
  v1::Posterior current_;
  v1::SuggestQuestionRequest request_;
  v1::Question question_;  // The next question to ask.
  int skips_ = 0;
};

const Registration<Ask> kAsk("ask", "Answer a few questions, so that new terrain becomes familiar");

}  // namespace
}  // namespace ird::cli
