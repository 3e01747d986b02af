// A question, and what an answer changed, in words and maps.
#pragma once

#include <string>
#include <vector>

#include "client/pictures/panel.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/question.pb.h"

namespace ird::cli {

// "dirt 9, gravel 1", in order of name and without those that come to nothing.
std::string FormatTotals(const google::protobuf::Map<std::string, double>& totals);

// A panel per choice. The question must have its behaviours.
std::vector<pictures::Panel> ChoicePanels(const v1::Question& question, const v1::Grid& grid);

// The words that put the question.
std::string Heading(const v1::Question& question);

// A line per choice: what the robot collects, and the weights in the designer's units. In a
// `chancy` world that is on average, since one path would hide what the others run into.
void PrintChoices(const v1::Question& question, bool chancy);

// `asked` was put to `before`, and `next` to `after`.
void PrintChange(const v1::Posterior& before, const v1::Question& asked, const v1::Posterior& after,
                 const v1::Question& next);

}  // namespace ird::cli
