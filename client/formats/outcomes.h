// Reads the outcomes of one action in one state. They are checked here as well as by the server, so
// that errors can give the file's own names and lines.
#pragma once

#include <vector>

#include "client/formats/node.h"
#include "ird/v1/mdp.pb.h"

namespace ird::formats {

struct Outcome {
  int state = 0;
  double probability = 0;
};

// A number from 0 to 1, or such a fraction as 1/3.
absl::StatusOr<double> ReadProbability(Node node);

// Refuses probabilities that do not sum to 1. `subject` names them in the error, as in "state 3,
// action 1".
absl::Status CheckSum(const std::vector<Outcome>& outcomes, Node source, absl::string_view subject);

void AddTransitions(int state, int action, const std::vector<Outcome>& outcomes,
                    v1::Tabular& tabular);

}  // namespace ird::formats
