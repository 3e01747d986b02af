#include "client/cli/reports/question_report.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"

namespace ird::cli {
namespace {

constexpr size_t kMostFeaturesShown = 8;

using Values = std::map<std::string, double>;

// Lists only the values of largest magnitude, so that a world with many features still fits a line.
std::string Format(const Values& values, const std::string& separator) {
  std::vector<std::pair<std::string, double>> shown(values.begin(), values.end());
  std::ranges::stable_sort(shown, {}, [](const auto& one) { return -std::abs(one.second); });
  shown.resize(std::min(shown.size(), kMostFeaturesShown));
  std::ranges::sort(shown);
  std::string text;
  for (const auto& [name, value] : shown) {
    absl::StrAppend(&text, text.empty() ? "" : ", ", name, separator,
                    std::abs(value) < 100 ? absl::StrFormat("%.3g", value) : Number(value));
  }
  return values.size() > shown.size() ? text + ", ..." : text;
}

// The feature in which the choices differ, if there is just one.
std::string SubjectOf(const v1::Question& question) {
  std::vector<std::string> varied;
  for (const auto& weight : question.choices(0).values()) {
    const auto differs = [&](const v1::Weights& other) {
      return other.values().at(weight.first) != weight.second;
    };
    if (std::ranges::any_of(question.choices(), differs)) varied.push_back(weight.first);
  }
  return varied.size() == 1 ? varied[0] : "";
}

std::string Interval(const v1::Posterior& posterior, const std::string& feature) {
  const auto weight = std::ranges::find(posterior.weights(), feature, &v1::WeightSummary::feature);
  if (weight == posterior.weights().end()) return "unknown";
  return absl::StrFormat("%.3g to %.3g", weight->spread().low(), weight->spread().high());
}

}  // namespace

std::string FormatTotals(const google::protobuf::Map<std::string, double>& totals) {
  Values some(totals.begin(), totals.end());
  std::erase_if(some, [](const auto& one) { return std::abs(one.second) < 0.005; });
  return some.empty() ? "nothing" : Format(some, " ");
}

std::vector<pictures::Panel> ChoicePanels(const v1::Question& question, const v1::Grid& grid) {
  std::vector<pictures::Panel> panels;
  const std::string subject = SubjectOf(question);
  for (int i = 0; i < question.choices_size(); ++i) {
    std::string title = absl::StrCat("Choice ", i + 1);
    if (!subject.empty()) {
      absl::StrAppendFormat(&title, ": %s=%.3g", subject,
                            question.choices(i).values().at(subject) / question.scale());
    }
    panels.push_back(
        {title,
         &grid,
         {pictures::PathOfStates("the robot's way", grid, question.behaviors(i).states())}});
  }
  return panels;
}

std::string Heading(const v1::Question& question) {
  const std::string subject = SubjectOf(question);
  if (subject.empty()) return "Which of these would you rather the robot did?";
  return absl::StrCat("Which of these is nearest to how the robot should treat ", subject, "?");
}

void PrintChoices(const v1::Question& question, bool stochastic) {
  std::vector<std::vector<std::string>> rows = {
      {"choice", stochastic ? "on average" : "on the way", "reward"}};
  for (int i = 0; i < question.choices_size(); ++i) {
    Values weights;
    for (const auto& [name, weight] : question.choices(i).values()) {
      weights[name] = weight / question.scale();
    }
    const v1::Behavior& behavior = question.behaviors(i);
    rows.push_back(
        {absl::StrCat(i + 1),
         FormatTotals(stochastic ? behavior.expected_features() : behavior.path_features()),
         Format(weights, "=")});
  }
  PrintTable(rows);
}

void PrintChange(const v1::Posterior& before, const v1::Question& asked, const v1::Posterior& after,
                 const v1::Question& next) {
  if (!std::ranges::equal(before.proxy_rewards(), after.proxy_rewards())) {
    Say("Stored ", ShortName(*after.proxy_rewards().rbegin()), ".");
  }
  Say("That makes the posterior ", ShortName(after.name()), ".\n");
  std::vector<std::vector<std::string>> rows = {{"weight (90%)", "before", "after"}};
  for (const v1::WeightSummary& weight : after.weights()) {
    const std::string& name = weight.feature();
    const bool was_unfamiliar = std::ranges::count(asked.unfamiliar_features(), name) > 0;
    const bool is_new = Interval(before, name) == "unknown" && weight.seen();
    if (!was_unfamiliar && !is_new && !asked.choices(0).values().contains(name)) continue;
    std::vector<std::string>& row =
        rows.emplace_back(std::vector{name, Interval(before, name), Interval(after, name)});
    if (std::ranges::count(next.unfamiliar_features(), name) > 0) {
      row.emplace_back("unfamiliar");
    } else if (was_unfamiliar || is_new) {
      row.emplace_back("now familiar");
    }
  }
  PrintTable(rows);
  Say("");
}

}  // namespace ird::cli
