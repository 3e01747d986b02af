// Drawing with Cairo, in points from the top left, and saving the result as PNG or SVG.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/pictures/legend.h"

using cairo_t = struct _cairo;

namespace ird::pictures {

inline constexpr Colour kInk = 0x22252b;
inline constexpr Colour kSoftInk = 0x666b75;
inline constexpr Colour kRule = 0xe2e4e8;
inline constexpr Colour kPaper = 0xffffff;
inline constexpr double kMargin = 20;
inline constexpr double kPixelsPerPoint = 2;

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
};

struct Font {
  double size = 12;
  bool bold = false;
  Colour colour = kInk;
};

inline constexpr Font kTitleFont{.size = 15, .bold = true};
inline constexpr Font kAxisFont{.size = 11, .colour = kSoftInk};

enum class Align { kLeft, kCentre, kRight };

struct Key {
  enum class Shape { kSquare, kLine, kDot, kTick };

  std::string label;
  Colour colour = 0;
  Shape shape = Shape::kSquare;
};

// Records what is drawn, so that the size can be settled afterwards.
class Canvas {
 public:
  Canvas();

  void Fill(const Box& box, Colour colour);
  void Line(const std::vector<Point>& points, Colour colour, double width);
  void Dot(Point centre, double radius, Colour colour);
  void Polygon(const std::vector<Point>& corners, Colour colour, double opacity = 1);

  // Stretches pixels, given row by row, over `box`.
  void Image(const Box& box, int width, const std::vector<Colour>& pixels);

  // `at.y` is the vertical centre of the text. Text wider than `room` is shrunk, and then
  // truncated.
  void Text(Point at, const std::string& text, const Font& font, Align align = Align::kLeft,
            double room = 1e9);
  double Measure(const std::string& text, const Font& font);

  // Draws a legend from the top left of `box`, wrapping at its width. Returns the y of its bottom.
  double Keys(const Box& box, const std::vector<Key>& keys);

  absl::Status Save(const std::string& file, double width, double height);

 private:
  void Use(Colour colour, double opacity = 1);
  void Trace(const std::vector<Point>& points);

  std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo_;
};

}  // namespace ird::pictures
