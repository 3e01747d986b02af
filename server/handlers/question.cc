#include "server/handlers/question.h"

#include <optional>
#include <vector>

#include "core/questions/behavior.h"
#include "core/questions/question.h"
#include "server/admission/cost.h"
#include "server/catalog/catalog.h"
#include "server/convert/reward.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

using Request = v1::SuggestQuestionRequest;

absl::StatusOr<std::optional<Trip>> ToTrip(const World& world, const Request& request) {
  IRD_RETURN_IF_ERROR(CheckLength(request.robot_radius(), "robot_radius"));
  if (request.origin_case() == Request::ORIGIN_NOT_SET &&
      request.destination_case() == Request::DESTINATION_NOT_SET) {
    return std::nullopt;
  }
  if (world.site() == nullptr) return Invalid("start", "only a grid has trips");
  Trip trip;
  IRD_ASSIGN_OR_RETURN(trip.start, StartOf(world.site()->grid, request));
  IRD_ASSIGN_OR_RETURN(trip.goal, GoalOf(world.site()->grid, request));
  return trip;
}

void WriteQuestion(const FeatureTable& features, const Belief& belief, const Question& question,
                   v1::Question& message) {
  for (const auto& weights : question.choices.rowwise()) {
    ValueMap& choice = *message.add_choices()->mutable_values();
    for (const std::string& name : question.named) choice[name] = weights[*features.Find(name)];
  }
  message.set_expected_information_gain(question.bits);
  message.set_worth_asking(question.worth_asking);
  message.set_scale(question.scale);
  Assign(question.unfamiliar_features, *message.mutable_unfamiliar_features());
  ValueMap& prices = *message.mutable_written_prices()->mutable_values();
  if (belief.posterior->training()) WriteValues(belief.posterior->WrittenPrices(), prices);
}

void WriteBehaviors(const FeatureTable& features, const Question& question,
                    const std::vector<Behavior>& behaviors, v1::Question& message) {
  for (int i = 0; i < std::ssize(behaviors); ++i) {
    v1::Behavior& added = *message.add_behaviors();
    Assign(behaviors[i].states, *added.mutable_states());
    WriteValues(features.Name(behaviors[i].totals), *added.mutable_path_features());
    WriteValues(features.Name(question.totals.row(i)), *added.mutable_expected_features());
    added.set_pick_probability(question.pick_probabilities[i]);
  }
}

}  // namespace

absl::Status HandleSuggestQuestion(Call& call, const Request& request, v1::Question& response) {
  QuestionOptions options = {.seed = request.seed(), .random = request.random()};
  if (request.choice_count() != 0) options.choice_count = request.choice_count();
  IRD_RETURN_IF_ERROR(options.Check());
  IRD_ASSIGN_OR_RETURN(const StoredWorld stored_world, LoadWorld(call, request.mdp(), "mdp"));
  IRD_ASSIGN_OR_RETURN(const StoredPosterior stored,
                       LoadPosterior(call, request.posterior(), "posterior"));
  const World& world = *stored_world.world;
  if (!world.is_site()) IRD_RETURN_IF_ERROR(AdmitEpisodes(world, kMaxInferenceWork).status());
  IRD_ASSIGN_OR_RETURN(const std::optional<Trip> trip, ToTrip(world, request));

  return call.RunInBackground([&](Call& background) {
    const Context& context = background.context();
    IRD_ASSIGN_OR_RETURN(const Question question,
                         SuggestQuestion(world, stored.belief, options, context));
    WriteQuestion(world.features(), *stored.belief, question, response);
    if (!request.include_behaviors()) return absl::OkStatus();
    IRD_ASSIGN_OR_RETURN(
        const std::vector<Behavior> behaviors,
        world.is_site()
            ? ShowRoutes(world.site(), question.choices, trip, request.robot_radius(), context)
            : ShowEpisodes(*world.episodes(), question.choices, context));
    WriteBehaviors(world.features(), question, behaviors, response);
    return absl::OkStatus();
  });
}

}  // namespace ird::server
