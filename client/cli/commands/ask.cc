// ird ask: puts questions to the designer until none is worth asking.
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "client/cli/command.h"
#include "client/cli/commands/interview.h"
#include "client/cli/commands/price_list.h"
#include "client/cli/commands/question_report.h"
#include "client/cli/names.h"
#include "client/cli/output.h"
#include "client/cli/reports.h"
#include "client/cli/reward_flags.h"
#include "client/cli/trip_flags.h"
#include "client/cli/world_argument.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

constexpr size_t kLongestStem = 48;

// Stores `mdp` as `stem`, or as `stem`-2 and so on where that is another world. Finds it if it is
// there.
absl::StatusOr<std::string> StoreOnce(const Client& client, const std::string& stem,
                                      const v1::Mdp& mdp) {
  for (int number = 1;; ++number) {
    const auto stored = client.CreateMdp(number == 1 ? stem : absl::StrCat(stem, "-", number), mdp);
    if (stored.ok()) return stored->name();
    if (!absl::IsAlreadyExists(stored.status())) return stored.status();
  }
}

// The letters and digits of a file's name, as an id.
std::string IdFor(const std::filesystem::path& file) {
  std::string id = absl::AsciiStrToLower(file.stem().string().substr(0, kLongestStem));
  std::ranges::replace_if(id, [](char letter) { return !absl::ascii_isalnum(letter); }, '-');
  const std::vector<std::string> words = absl::StrSplit(id, '-', absl::SkipEmpty());
  return words.empty() ? "world" : absl::StrJoin(words, "-");
}

class Ask : public Command {
  void Declare(Flags& flags) override {
    world_.Declare(flags);
    flags.Add("--posterior ID", &posterior_, "What is known so far").Required();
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
    AddPictureFlag(flags, "--picture", &picture_, "Draw each question, over the last one");
    limits_.Declare(flags);
    Flags trip =
        flags.Under("The trip that matters (default on a site: one that tells the choices apart)");
    trip_.Declare(trip, /*required=*/false);
    flags.Examples({"ird ask examples/meadow.yaml --posterior outdoor",
                    "ird ask examples/meadow.yaml --posterior outdoor --price gravel=dirt"});
  }

  absl::Status Run(Session& session) override {
    session_ = &session;
    IRD_RETURN_IF_ERROR(Open());
    // An answer that is given is about the posterior that was named, so a script can be run again.
    const bool answered = !picks_.empty() || !prices_.empty() || limits_.given();
    if (!answered) IRD_RETURN_IF_ERROR(interview_->Resume(request_.mdp()));
    IRD_RETURN_IF_ERROR(Suggest());
    const v1::Posterior first = interview_->posterior();

    if (!prices_.empty()) IRD_RETURN_IF_ERROR(Price(prices_));
    if (limits_.given()) IRD_RETURN_IF_ERROR(Limit());
    for (const int pick : picks_) {
      IRD_RETURN_IF_ERROR(Show());
      IRD_RETURN_IF_ERROR(Pick(pick));
    }
    if (session.json()) {
      IRD_RETURN_IF_ERROR(Draw());
      return PrintJson({{"posterior", &interview_->posterior()}, {"question", &question_}});
    }
    if (!answered) IRD_RETURN_IF_ERROR(Converse());
    return Conclude(first);
  }

  absl::Status Open() {
    IRD_ASSIGN_OR_RETURN(client_, session_->Connect());
    IRD_ASSIGN_OR_RETURN(mdp_, world_.Load(*client_));
    if (!mdp_->has_grid() && !picture_.empty())
      return Invalid("--picture", "only a grid can be drawn");
    IRD_ASSIGN_OR_RETURN(v1::Posterior posterior,
                         client_->GetPosterior(PosteriorName(posterior_), v1::VIEW_BASIC));
    interview_.emplace(*client_, std::move(posterior));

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

  absl::Status Suggest() {
    request_.set_posterior(interview_->posterior().name());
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

  absl::Status Converse() {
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
      const absl::Status status = Take(line);
      shown = terminal && absl::IsInvalidArgument(status);
      if (!shown) IRD_RETURN_IF_ERROR(status);
      if (shown) Note(status.message());
    }
    return absl::OkStatus();
  }

  absl::Status Take(const std::string& line) {
    if (int pick = 0; absl::SimpleAtoi(line, &pick)) return Pick(pick);
    if (absl::StrContains(line, '=')) return Price(line);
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
    const v1::Posterior before = interview_->posterior();
    IRD_RETURN_IF_ERROR(interview_->RecordPick(request_.mdp(), AnswerOf(question_, pick - 1)));
    return Report(before);
  }

  absl::Status Price(const std::string& text) {
    if (!mdp_->has_grid()) return absl::InvalidArgumentError("only a grid's terrain can be priced");
    IRD_ASSIGN_OR_RETURN(const v1::Weights prices,
                         ReadPrices(question_.written_prices(), mdp_->grid(), text));
    const v1::Posterior before = interview_->posterior();
    IRD_ASSIGN_OR_RETURN(const v1::ProxyReward list,
                         interview_->RecordPrices(request_.mdp(), prices));
    if (!session_->json()) PrintUnmapped(list);
    return Report(before);
  }

  absl::Status Limit() {
    const v1::Posterior before = interview_->posterior();
    v1::Posterior limited = before;
    IRD_RETURN_IF_ERROR(limits_.Fill(limited));
    IRD_RETURN_IF_ERROR(interview_->MoveTo(limited));
    return Report(before);
  }

  absl::Status Report(const v1::Posterior& before) {
    if (interview_->posterior().name() == before.name()) {
      Note(ShortName(before.name()), " has that already.");
      return absl::OkStatus();
    }
    const v1::Question asked = question_;
    IRD_RETURN_IF_ERROR(Suggest());
    if (!session_->json()) PrintChange(before, asked, interview_->posterior(), question_);
    return absl::OkStatus();
  }

  // Where the cautious robot goes on the trip or in the episode. A route ends at the fence.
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

  absl::Status Conclude(const v1::Posterior& first) const {
    const v1::Posterior& last = interview_->posterior();
    if (last.name() != first.name() && mdp_->has_grid()) {
      // A site with no trip, or a posterior with no written proxy, has no cautious way to show.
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
    Say("Use --posterior ", ShortName(last.name()), " from now on.");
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

  Session* session_ = nullptr;
  std::optional<Client> client_;
  const v1::Mdp* mdp_ = nullptr;
  bool site_ = false;
  std::optional<Interview> interview_;
  v1::SuggestQuestionRequest request_;
  v1::Question question_;  // For the interview's posterior.
  int skips_ = 0;
};

const Registration<Ask> kAsk("ask", "Answer a few questions, so that new terrain becomes familiar");

}  // namespace
}  // namespace ird::cli
