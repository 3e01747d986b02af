#include "client/pictures/axis.h"

#include <cmath>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace ird::pictures {

Axis::Axis(double low, double high) {
  constexpr double kRounding = 1e-9;
  if (!(high - low > kRounding * std::abs(low))) high = low + (low == 0 ? 1 : std::abs(low));
  const double rough = (high - low) / 6;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
  const double first = std::floor(low / step + kRounding);
  const int count = std::ceil(high / step - kRounding) - first;
  for (int i = 0; i <= count; ++i) ticks_.push_back((first + i) * step);
}

double Axis::Share(double value) const {
  return (value - ticks_.front()) / (ticks_.back() - ticks_.front());
}

std::string TickLabel(double value, bool percent) {
  return absl::StrReplaceAll(
      percent ? absl::StrFormat("%g%%", 100 * value) : absl::StrFormat("%g", value + 0.0),
      {{"-", "−"}});
}

std::string ValueLabel(double value, bool percent) {
  // Tenths of a percent matter only near none and near all, and a narrow bar has no room for them.
  const double parts = value < 0.1 || (value > 0.99 && value < 1) ? 1000 : 100;
  if (percent) return TickLabel(std::round(parts * value) / parts, percent);
  return TickLabel(std::strtod(absl::StrFormat("%.3g", value).c_str(), nullptr));
}

}  // namespace ird::pictures
