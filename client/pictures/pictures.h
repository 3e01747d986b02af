// Maps and charts as files. The name's ending, .png or .svg, chooses the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/pictures/panel.h"

namespace ird::pictures {

// Lets a command refuse a bad name before it does the work.
absl::Status CheckPictureFile(const std::string& file);

// Panels side by side, in rows of up to three, over one legend.
absl::Status SaveMaps(const std::string& file, const std::vector<Panel>& panels);

// A value and its interval. NaN leaves it out; an interval with no width is not drawn.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Series {
  std::string label;             // Series with one label have one colour in all charts.
  std::vector<Estimate> points;  // One for each of the chart's categories.
};

struct Chart {
  enum class Kind { kBars, kLines };

  Kind kind = Kind::kBars;
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<std::string> categories;  // Evenly spaced along the x axis.
  std::vector<Series> series;
  bool percent = false;  // Values are shares, shown as percentages.
};

// Charts one above another, over one legend.
absl::Status SaveCharts(const std::string& file, const std::vector<Chart>& charts);

struct Interval {
  std::string label;
  Estimate estimate;
  std::optional<double> written;
  bool seen = true;
};

// A row for each weight of a posterior.
absl::Status SaveIntervals(const std::string& file, const std::string& title,
                           const std::vector<Interval>& intervals);

}  // namespace ird::pictures
