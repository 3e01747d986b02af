// A range of values with round ticks.
#pragma once

#include <string>
#include <vector>

namespace ird::pictures {

class Axis {
 public:
  // Widens the range to whole ticks, of which there are about five.
  Axis(double low, double high);

  const std::vector<double>& ticks() const { return ticks_; }
  // 0 at the first tick and 1 at the last.
  double Share(double value) const;

 private:
  std::vector<double> ticks_;
};

std::string TickLabel(double value, bool percent = false);
// Like TickLabel, rounded to three significant digits, or to a tenth of a percent.
std::string ValueLabel(double value, bool percent = false);

}  // namespace ird::pictures
