#include "client/pictures/canvas.h"

#include <cairo-svg.h>
#include <cairo.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numbers>

#include "absl/strings/match.h"
#include "base/status.h"
#include "base/text.h"
#include "client/pictures/pictures.h"

namespace ird::pictures {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

Surface Own(cairo_surface_t* surface) { return {surface, cairo_surface_destroy}; }

cairo_status_t Append(void* bytes, const unsigned char* data, unsigned int size) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
  return CAIRO_STATUS_SUCCESS;
}

cairo_status_t Replay(cairo_surface_t* recording, cairo_surface_t* target, double scale) {
  const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo(cairo_create(target),
                                                                 cairo_destroy);
  cairo_set_source_rgb(cairo.get(), 1, 1, 1);
  cairo_paint(cairo.get());
  cairo_scale(cairo.get(), scale, scale);
  cairo_set_source_surface(cairo.get(), recording, 0, 0);
  cairo_paint(cairo.get());
  return cairo_status(cairo.get());
}

cairo_status_t EncodeSvg(cairo_surface_t* recording, double width, double height,
                         std::string& bytes) {
  const Surface svg = Own(cairo_svg_surface_create_for_stream(Append, &bytes, width, height));
  const cairo_status_t status = Replay(recording, svg.get(), 1);
  cairo_surface_finish(svg.get());
  return status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status(svg.get());
}

cairo_status_t EncodePng(cairo_surface_t* recording, double width, double height,
                         std::string& bytes) {
  const Surface image = Own(cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, std::ceil(width * kPixelsPerPoint), std::ceil(height * kPixelsPerPoint)));
  const cairo_status_t status = Replay(recording, image.get(), kPixelsPerPoint);
  if (status != CAIRO_STATUS_SUCCESS) return status;
  return cairo_surface_write_to_png_stream(image.get(), Append, &bytes);
}

// Bounded, because Cairo 1.16 replays an unbounded recording into SVG under a clip that hides it.
cairo_t* NewRecording() {
  constexpr cairo_rectangle_t kLargest = {0, 0, 16'000, 16'000};
  return cairo_create(
      Own(cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &kLargest)).get());
}

}  // namespace

absl::Status CheckPictureFile(const std::string& file) {
  if (absl::EndsWithIgnoreCase(file, ".png") || absl::EndsWithIgnoreCase(file, ".svg")) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("\"", file, "\" must end in .png or .svg"));
}

Canvas::Canvas() : cairo_(NewRecording(), cairo_destroy) {
  cairo_set_line_cap(cairo_.get(), CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
  // Hinting would fit the letters to points, which are not the output's pixels.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo_.get(), options);
  cairo_font_options_destroy(options);
}

void Canvas::Use(Colour colour, double opacity) {
  cairo_set_source_rgba(cairo_.get(), (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                        (colour & 0xff) / 255.0, opacity);
}

void Canvas::Trace(const std::vector<Point>& points) {
  cairo_new_path(cairo_.get());
  for (const Point& point : points) cairo_line_to(cairo_.get(), point.x, point.y);
}

void Canvas::Fill(const Box& box, Colour colour) {
  Polygon(
      {{box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}},
      colour);
}

void Canvas::Line(const std::vector<Point>& points, Colour colour, double width) {
  Use(colour);
  Trace(points);
  cairo_set_line_width(cairo_.get(), width);
  cairo_stroke(cairo_.get());
}

void Canvas::Dot(Point centre, double radius, Colour colour) {
  Use(colour);
  cairo_new_path(cairo_.get());
  cairo_arc(cairo_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(cairo_.get());
}

void Canvas::Polygon(const std::vector<Point>& corners, Colour colour, double opacity) {
  Use(colour, opacity);
  Trace(corners);
  cairo_fill(cairo_.get());
}

void Canvas::Image(const Box& box, int width, const std::vector<Colour>& pixels) {
  const int height = pixels.size() / width;
  const Surface image = Own(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height));
  if (unsigned char* data = cairo_image_surface_get_data(image.get())) {
    std::memcpy(data, pixels.data(), pixels.size() * sizeof(Colour));
    cairo_surface_mark_dirty(image.get());
  }
  cairo_save(cairo_.get());
  cairo_translate(cairo_.get(), box.x, box.y);
  cairo_scale(cairo_.get(), box.width / width, box.height / height);
  cairo_set_source_surface(cairo_.get(), image.get(), 0, 0);
  cairo_paint(cairo_.get());
  cairo_restore(cairo_.get());
}

double Canvas::Measure(const std::string& text, const Font& font) {
  cairo_select_font_face(cairo_.get(), "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo_.get(), font.size);
  cairo_text_extents_t extents;
  cairo_text_extents(cairo_.get(), Printable(text).c_str(), &extents);
  return extents.x_advance;
}

void Canvas::Text(Point at, const std::string& text, const Font& font, Align align, double room) {
  Font fitted = font;
  if (const double width = Measure(text, font); width > room) {
    fitted.size *= std::max(0.99 * room / width, 0.6);
  }
  std::string shown = Printable(text);
  for (std::string kept = shown; !kept.empty() && Measure(shown, fitted) > room;
       shown = kept + "…") {
    DropLastCharacter(kept);
  }
  const double shift = align == Align::kLeft ? 0 : align == Align::kCentre ? 0.5 : 1;
  cairo_move_to(cairo_.get(), at.x - shift * Measure(shown, fitted), at.y + 0.36 * fitted.size);
  Use(font.colour);
  cairo_show_text(cairo_.get(), shown.c_str());
}

double Canvas::Keys(const Box& box, const std::vector<Key>& keys) {
  constexpr double kRow = 22;
  constexpr double kSign = 24;
  Point at{box.x, box.y + kRow / 2};
  for (const Key& key : keys) {
    const double width = kSign + Measure(key.label, {});
    if (at.x > box.x && at.x + width > box.right()) at = {box.x, at.y + kRow};
    switch (key.shape) {
      case Key::Shape::kSquare:
        Fill({at.x + 2, at.y - 7.5, 15, 15}, Blend(key.colour, kInk, 0.25));
        Fill({at.x + 2.5, at.y - 7, 14, 14}, key.colour);
        break;
      case Key::Shape::kLine:
        Line({{at.x + 2, at.y}, {at.x + 17, at.y}}, key.colour, 4);
        break;
      case Key::Shape::kDot:
        Dot({at.x + 12, at.y}, 5, key.colour);
        break;
      case Key::Shape::kTick:
        Line({{at.x + 14, at.y - 7}, {at.x + 14, at.y + 7}}, key.colour, 1.5);
        break;
    }
    Text({at.x + kSign, at.y}, key.label, {}, Align::kLeft, box.width - kSign);
    at.x += width + 18;
  }
  return keys.empty() ? box.y : at.y + kRow / 2;
}

absl::Status Canvas::Save(const std::string& file, double width, double height) {
  IRD_RETURN_IF_ERROR(CheckPictureFile(file));
  const auto encode = absl::EndsWithIgnoreCase(file, ".svg") ? EncodeSvg : EncodePng;
  std::string bytes;
  cairo_status_t status = cairo_status(cairo_.get());
  if (status == CAIRO_STATUS_SUCCESS) {
    status = encode(cairo_get_target(cairo_.get()), width, height, bytes);
  }
  if (status != CAIRO_STATUS_SUCCESS) {
    return absl::InternalError(
        absl::StrCat("cannot draw ", file, ": ", cairo_status_to_string(status)));
  }
  std::ofstream stream(file, std::ios::binary);
  if (stream << bytes << std::flush) return absl::OkStatus();
  return absl::UnknownError(absl::StrCat("cannot write ", file, ": ", std::strerror(errno)));
}

}  // namespace ird::pictures
