// A question, and what an answer changed, in words and maps.
#pragma once

#include <string>
#include <vector>

#include "client/pictures/panel.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/question.pb.h"

namespace ird::cli {

// Formats totals as "dirt 9, gravel 1", sorted by name. Totals near zero are left out.
std::string FormatTotals(const google::protobuf::Map<std::string, double>& totals);

// A map for each choice. The question must have been requested with `include_behaviors`.
std::vector<pictures::Panel> ChoicePanels(const v1::Question& question, const v1::Grid& grid);

// The question as a sentence.
std::string Heading(const v1::Question& question);

// Prints a line per choice: the features that the robot collects, and the weights in the designer's
// units. If moves have random outcomes the totals are expectations, since the likeliest path would
// hide what other paths run into.
void PrintChoices(const v1::Question& question, bool stochastic);

// Prints how an answer changed the weights' intervals. `asked` is the question that was suggested
// for the posterior `before`, and `next` the one for `after`.
void PrintChange(const v1::Posterior& before, const v1::Question& asked, const v1::Posterior& after,
                 const v1::Question& next);

}  // namespace ird::cli
