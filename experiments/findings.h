// Where an experiment's results go: a table or JSON on standard output, a CSV file and a chart.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/shell/flags.h"
#include "client/cli/shell/session.h"
#include "client/pictures/pictures.h"

namespace ird::cli {

inline constexpr pictures::Estimate kNoEstimate = {NAN, NAN, NAN};

struct Measure {
  enum class Unit { kNumber, kShare };

  std::string name;  // A column of the CSV file, with NAME_low and NAME_high for its interval.
  Unit unit = Unit::kNumber;
};

struct Findings {
  struct Row {
    std::vector<std::string> labels;
    std::vector<pictures::Estimate> estimates;  // By measure; kNoEstimate where one means nothing.
  };

  std::vector<std::string> label_names;
  std::vector<Measure> measures;
  std::vector<Row> rows;
  std::vector<pictures::Chart> charts;
  std::string caption;  // Printed under the table.
  bool intervals_in_table = true;

  // A chart of one measure. The labels at `along` and `series` name its categories and series.
  pictures::Chart ChartOf(int measure, int along, int series) const;
};

class Publisher {
 public:
  // --csv and --picture, which default to files named after the experiment.
  void Declare(Flags& flags, const std::string& experiment);

  absl::Status Publish(const Findings& findings, const Session& session) const;

 private:
  std::string csv_;
  std::string picture_;
};

}  // namespace ird::cli
