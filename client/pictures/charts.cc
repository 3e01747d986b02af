// Bar charts, line charts and a posterior's intervals.
#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "client/pictures/axis.h"
#include "client/pictures/canvas.h"
#include "client/pictures/pictures.h"

namespace ird::pictures {
namespace {

constexpr double kWidth = 720;
constexpr double kPlotHeight = 200;

// The range of some values and of zero.
struct Range {
  double low = 0;
  double high = 0;

  void Cover(const Estimate& estimate) {
    for (const double value : {estimate.value, estimate.low, estimate.high}) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
};

Axis ValueAxis(const Chart& chart) {
  Range range;
  for (const Series& series : chart.series) {
    for (const Estimate& point : series.points) range.Cover(point);
  }
  return Axis(range.low, range.high);
}

class Plot {
 public:
  Plot(Canvas& canvas, const Chart& chart, const Box& box)
      : canvas_(canvas),
        chart_(chart),
        box_(box),
        axis_(ValueAxis(chart)),
        slot_(box.width / std::max<size_t>(chart.categories.size(), 1)) {}

  void DrawAxes() {
    for (const double tick : axis_.ticks()) {
      canvas_.Line({{box_.x, Y(tick)}, {box_.right(), Y(tick)}}, tick == 0 ? kSoftInk : kRule, 1);
      canvas_.Text({box_.x - 8, Y(tick)}, TickLabel(tick, chart_.percent), kAxisFont,
                   Align::kRight);
    }
    const size_t stride = std::ceil(24 / slot_);
    for (size_t i = 0; i < chart_.categories.size(); i += stride) {
      canvas_.Text({X(i), box_.bottom() + 15}, chart_.categories[i], {}, Align::kCentre,
                   stride * slot_ - 4);
    }
  }

  void DrawBars(int index, Colour colour) {
    const double width = std::min(0.8 * slot_ / chart_.series.size(), 48.0);
    const std::vector<Estimate>& points = chart_.series[index].points;
    for (size_t i = 0; i < points.size(); ++i) {
      const Estimate& point = points[i];
      if (!std::isfinite(point.value)) continue;
      const double x = X(i) + (index - (chart_.series.size() - 1) / 2.0) * width;
      const double height = Y(0) - Y(point.value);
      // A bar of no height would look like one that is missing.
      const double shown = std::copysign(std::max(std::abs(height), 1.5), height);
      canvas_.Fill({x - width / 2 + 1, Y(0), width - 2, -shown}, colour);
      const bool spread = point.high > point.low;
      if (spread) DrawWhisker(x, point);
      const bool rounding_error = std::abs(height) < 1e-7;
      const double top = std::max({0.0, point.value, spread ? point.high : 0.0});
      canvas_.Text({x, Y(top) - 8}, ValueLabel(rounding_error ? 0 : point.value, chart_.percent),
                   {.size = 9.5, .colour = kSoftInk}, Align::kCentre, width - 1);
    }
  }

  void DrawBand(const Series& series, Colour colour) {
    std::vector<Point> outline;
    for (size_t i = 0; i < series.points.size(); ++i) {
      const Estimate& point = series.points[i];
      if (!std::isfinite(point.value)) continue;
      const bool spread = point.high > point.low;
      outline.push_back({X(i), Y(spread ? point.low : point.value)});
      outline.insert(outline.begin(), {X(i), Y(spread ? point.high : point.value)});
    }
    canvas_.Polygon(outline, colour, 0.15);
  }

  void DrawLine(const Series& series, Colour colour) {
    std::vector<Point> line;
    for (size_t i = 0; i < series.points.size(); ++i) {
      if (std::isfinite(series.points[i].value)) line.push_back({X(i), Y(series.points[i].value)});
    }
    canvas_.Line(line, colour, 2);
    for (const Point& point : line) canvas_.Dot(point, 3.5, colour);
  }

 private:
  double X(size_t category) const { return box_.x + (category + 0.5) * slot_; }
  double Y(double value) const { return box_.bottom() - axis_.Share(value) * box_.height; }

  void DrawWhisker(double x, const Estimate& point) {
    canvas_.Line({{x, Y(point.low)}, {x, Y(point.high)}}, kInk, 1);
    for (const double end : {point.low, point.high}) {
      canvas_.Line({{x - 3, Y(end)}, {x + 3, Y(end)}}, kInk, 1);
    }
  }

  Canvas& canvas_;
  const Chart& chart_;
  Box box_;
  Axis axis_;
  double slot_;
};

// Returns the y of the chart's bottom.
double DrawChart(Canvas& canvas, const Chart& chart, double y, std::vector<std::string>& labels) {
  const double room = kWidth - 2 * kMargin;
  canvas.Text({kMargin, y + 8}, chart.title, kTitleFont, Align::kLeft, room);
  if (!chart.y_label.empty()) {
    y += 20;
    canvas.Text({kMargin, y + 8}, chart.y_label, kAxisFont, Align::kLeft, room);
  }
  const Box box{kMargin + 48, y + 38, room - 48, kPlotHeight};
  Plot plot(canvas, chart, box);
  plot.DrawAxes();
  for (int i = 0; i < std::ssize(chart.series); ++i) {
    const Colour colour = SeriesColour(IndexOf(chart.series[i].label, labels));
    if (chart.kind == Chart::Kind::kBars) {
      plot.DrawBars(i, colour);
    } else {
      plot.DrawBand(chart.series[i], colour);
      plot.DrawLine(chart.series[i], colour);
    }
  }
  if (chart.x_label.empty()) return box.bottom() + 40;
  canvas.Text({box.x + box.width / 2, box.bottom() + 35}, chart.x_label, kAxisFont, Align::kCentre);
  return box.bottom() + 56;
}

}  // namespace

absl::Status SaveCharts(const std::string& file, const std::vector<Chart>& charts) {
  Canvas canvas;
  std::vector<std::string> labels;
  double y = kMargin;
  for (const Chart& chart : charts) y = DrawChart(canvas, chart, y, labels);
  std::vector<Key> keys;
  keys.reserve(labels.size());
  for (const std::string& label : labels) keys.push_back({label, SeriesColour(keys.size())});
  y = canvas.Keys({kMargin, y - 4, kWidth - 2 * kMargin}, keys);
  return canvas.Save(file, kWidth, y + kMargin / 2);
}

absl::Status SaveIntervals(const std::string& file, const std::string& title,
                           const std::vector<Interval>& intervals) {
  const Colour seen = SeriesColour(0);
  const Colour unseen = SeriesColour(2);
  const double row = std::clamp(1600.0 / intervals.size(), 7.0, 28.0);
  const Font font{.size = std::min(12.0, 0.9 * row)};
  Canvas canvas;
  Range range;
  double label_width = 0;
  for (const Interval& interval : intervals) {
    range.Cover(interval.estimate);
    range.Cover({interval.written.value_or(0)});
    label_width = std::min(std::max(label_width, canvas.Measure(interval.label, font)), 200.0);
  }
  const Axis axis(range.low, range.high);
  const double left = kMargin + label_width + 16;
  const Box box{left, kMargin + 32, kWidth - left - 2 * kMargin, row * intervals.size()};
  const auto x = [&](double value) { return box.x + axis.Share(value) * box.width; };

  canvas.Text({kMargin, kMargin + 8}, title, kTitleFont, Align::kLeft, kWidth - 2 * kMargin);
  for (const double tick : axis.ticks()) {
    canvas.Line({{x(tick), box.y}, {x(tick), box.bottom()}}, tick == 0 ? kSoftInk : kRule, 1);
    canvas.Text({x(tick), box.bottom() + 12}, TickLabel(tick), kAxisFont, Align::kCentre);
  }
  double y = box.y + row / 2;
  for (const Interval& interval : intervals) {
    const Colour colour = interval.seen ? seen : unseen;
    canvas.Text({left - 16, y}, interval.label, font, Align::kRight, label_width);
    canvas.Line({{x(interval.estimate.low), y}, {x(interval.estimate.high), y}},
                Blend(colour, kPaper, 0.45), row / 4);
    canvas.Dot({x(interval.estimate.value), y}, row / 5, colour);
    if (interval.written) {
      const double written = x(*interval.written);
      canvas.Line({{written, y - row / 3}, {written, y + row / 3}}, kInk, 1.5);
    }
    y += row;
  }
  std::vector<Key> keys = {{"median", seen, Key::Shape::kDot},
                           {"90% interval", Blend(seen, kPaper, 0.45), Key::Shape::kLine}};
  if (std::ranges::any_of(intervals, [](const Interval& one) { return one.written.has_value(); })) {
    keys.push_back({"as written", kInk, Key::Shape::kTick});
  }
  if (!std::ranges::all_of(intervals, &Interval::seen)) {
    keys.push_back({"never seen in training", unseen, Key::Shape::kDot});
  }
  y = canvas.Keys({kMargin, box.bottom() + 28, kWidth - 2 * kMargin}, keys);
  return canvas.Save(file, kWidth, y + kMargin / 2);
}

}  // namespace ird::pictures
