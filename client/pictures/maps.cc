// Grids with paths, shaded by terrain or by how unsure the reward is.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "client/pictures/axis.h"
#include "client/pictures/canvas.h"
#include "client/pictures/pictures.h"

namespace ird::pictures {
namespace {

constexpr double kGap = 24;
constexpr double kTitleHeight = 28;
constexpr double kLargestCell = 36;
constexpr double kSmallestRuledCell = 8;
constexpr double kNarrowestPanel = 240;
constexpr Colour kUnfamiliar = 0xe8452c;

// The heat map's colour, from 0 for the most certain reward to 1 for the least.
Colour Heat(double share) {
  constexpr Colour kStops[] = {0xfdf6dc, 0xbfe0d0, 0x9db4dc, 0xa986cf, 0x8a4fb5};
  const double place = std::clamp(share, 0.0, 1.0) * (std::size(kStops) - 1);
  const size_t stop = std::min<size_t>(place, std::size(kStops) - 2);
  return Blend(kStops[stop], kStops[stop + 1], place - stop);
}

// The reward's deviation on unfamiliar ground is often a hundred times that elsewhere. A
// square-root scale keeps the smaller differences visible.
double HeatShare(double deviation, double largest) {
  return deviation > 0 ? std::sqrt(deviation / largest) : 0;
}

double LargestDeviation(const std::vector<Panel>& panels) {
  double largest = 0;
  for (const Panel& panel : panels) {
    if (panel.uncertainty == nullptr) continue;
    largest = std::max(largest, panel.uncertainty->familiar_limit());
    for (const double deviation : panel.uncertainty->deviations()) {
      largest = std::max(largest, deviation);
    }
  }
  return largest;
}

std::vector<Colour> CellColours(const Panel& panel, const Legend& legend, double largest) {
  const auto terrain_colours = legend.TerrainColours(*panel.grid);
  std::array<bool, 256> blocked{};
  for (const v1::Terrain& terrain : panel.grid->terrains()) {
    blocked[static_cast<unsigned char>(terrain.symbol()[0])] = terrain.blocked();
  }
  std::vector<Colour> cells;
  for (const std::string& row : panel.grid->rows()) {
    for (const unsigned char symbol : row) {
      cells.push_back(panel.uncertainty == nullptr || blocked[symbol]
                          ? terrain_colours[symbol]
                          : Heat(HeatShare(panel.uncertainty->deviations(cells.size()), largest)));
    }
  }
  return cells;
}

// Halves an image's resolution. The darkest pixel of four wins, so thin walls and hazards stay.
std::vector<Colour> Halved(const std::vector<Colour>& pixels, int width) {
  const auto light = [](Colour colour) { return (colour >> 16) + (colour >> 8 & 0xff) * 2; };
  const size_t height = pixels.size() / width;
  const size_t half = (width + 1) / 2;
  std::vector<Colour> halved(half * ((height + 1) / 2), kPaper);
  for (size_t y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      Colour& kept = halved[y / 2 * half + x / 2];
      if (light(pixels[y * width + x]) < light(kept)) kept = pixels[y * width + x];
    }
  }
  return halved;
}

// Left to Cairo or an SVG viewer, enlarging would blur the cells' edges.
std::vector<Colour> Enlarged(const std::vector<Colour>& pixels, int width, int factor) {
  std::vector<Colour> enlarged;
  enlarged.reserve(pixels.size() * factor * factor);
  for (size_t y = 0; y < pixels.size() / width * factor; ++y) {
    for (int x = 0; x < width; ++x)
      enlarged.insert(enlarged.end(), factor, pixels[y / factor * width + x]);
  }
  return enlarged;
}

class MapView {
 public:
  MapView(Canvas& canvas, const v1::Grid& grid, Point corner, double cell)
      : canvas_(canvas),
        grid_(grid),
        width_(Width(grid)),
        cell_(cell),
        box_{corner.x, corner.y, cell * Width(grid), cell * Height(grid)} {}

  // Small grids are drawn as squares, which stay sharp in SVG, and large ones as an image.
  void DrawCells(std::vector<Colour> cells) {
    if (cell_ >= kSmallestRuledCell) {
      const double inset = cell_ / 50;
      for (int i = 0; i < std::ssize(cells); ++i) {
        const auto [y, x] = std::div(i, width_);
        const Point corner = At(x, y);
        canvas_.Fill({corner.x + inset, corner.y + inset, cell_ - 2 * inset, cell_ - 2 * inset},
                     cells[i]);
      }
      return;
    }
    int width = width_;
    for (double pixel = cell_ * kPixelsPerPoint; pixel < 0.5; pixel *= 2) {
      cells = Halved(cells, std::exchange(width, (width + 1) / 2));
    }
    const int factor = std::max<int>(cell_ * kPixelsPerPoint, 1);
    canvas_.Image(box_, width * factor, Enlarged(cells, width, factor));
  }

  // Outlines the unfamiliar cells.
  void DrawFence(const v1::Uncertainty& uncertainty) {
    const int height = uncertainty.deviations_size() / width_;
    std::vector<bool> unfamiliar(uncertainty.deviations_size());
    for (const int state : uncertainty.unfamiliar_states()) unfamiliar.at(state) = true;
    const auto outside = [&](int x, int y) {
      return x < 0 || y < 0 || x >= width_ || y >= height || !unfamiliar[y * width_ + x];
    };
    std::vector<std::pair<Point, Point>> edges;
    for (const int state : uncertainty.unfamiliar_states()) {
      const int x = state % width_;
      const int y = state / width_;
      if (outside(x, y - 1)) edges.emplace_back(At(x, y), At(x + 1, y));
      if (outside(x, y + 1)) edges.emplace_back(At(x, y + 1), At(x + 1, y + 1));
      if (outside(x - 1, y)) edges.emplace_back(At(x, y), At(x, y + 1));
      if (outside(x + 1, y)) edges.emplace_back(At(x + 1, y), At(x + 1, y + 1));
    }
    // Skips an outline so dense that it would cover the map. The shading still shows those cells.
    if (edges.size() > box_.width * box_.height / 16) return;
    for (const auto& [from, to] : edges) {
      canvas_.Line({from, to}, kUnfamiliar, std::clamp(cell_ / 10, 1.0, 2.5));
    }
  }

  void DrawArea(const Area& area) {
    const std::vector<Point> corners = CornersOf(area);
    if (corners.empty()) return;
    const Colour colour = area.is_encounter ? kUnfamiliar : kInk;
    canvas_.Polygon(corners, colour, 0.25);
    canvas_.Line(corners, colour, 1.5);
  }

  // Draws the label above the area, or inside it at the top edge of the map.
  void DrawLabel(const Area& area) {
    const std::vector<Point> corners = CornersOf(area);
    if (corners.empty()) return;
    const Font font{.size = 11, .bold = true, .colour = area.is_encounter ? kUnfamiliar : kInk};
    const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
    const double half = std::min(canvas_.Measure(area.label, font) + 6, box_.width) / 2;
    const Point centre = {std::clamp((left.x + right.x) / 2, box_.x + half, box_.right() - half),
                          std::max(std::ranges::min(corners, {}, &Point::y).y - 10, box_.y + 10)};
    canvas_.Fill({centre.x - half, centre.y - 8, 2 * half, 16}, kPaper);
    canvas_.Text(centre, area.label, font, Align::kCentre, 2 * half);
  }

  // Paths are shifted by `lane`, in line widths, so that each shows where they run together.
  void DrawPath(const Path& path, Colour colour, double lane) {
    if (path.cells.empty()) return;
    const double width = std::clamp(cell_ / 6, 2.2, 4.5);
    const double shift = 0.5 + (cell_ >= kSmallestRuledCell ? 1.7 * lane * width / cell_ : 0);
    std::vector<Point> points;
    points.reserve(path.cells.size());
    for (size_t i = 0; i < path.cells.size(); ++i) {
      points.push_back(path.poses.empty() ? At(path.cells[i].x() + shift, path.cells[i].y() + shift)
                                          : At(path.poses[i]));
    }
    canvas_.Line(points, kPaper, 1.6 * width);
    canvas_.Line(points, colour, width);
    const Point start = !path.poses.empty()
                            ? points.front()
                            : At(path.cells.front().x() + 0.5, path.cells.front().y() + 0.5);
    canvas_.Dot(start, 2.2 * width, kInk);
    canvas_.Dot(start, 1.4 * width, points.size() > 1 ? kPaper : colour);
    if (points.size() > 1) DrawArrowhead(points[points.size() - 2], points.back(), width, colour);
  }

 private:
  Point At(double x, double y) const { return {box_.x + x * cell_, box_.y + y * cell_}; }

  Point At(const v1::Pose& pose) const {
    const auto [x, y] = PlaceOnGrid(grid_, pose);
    return At(x, y);
  }

  // The corners of the part of the area that is on the map, with the first repeated at the end. It
  // is clipped to one edge of the map at a time (Sutherland and Hodgman 1974).
  std::vector<Point> CornersOf(const Area& area) const {
    std::vector<Point> corners(area.polygon.size());
    std::ranges::transform(area.polygon, corners.begin(),
                           [&](const auto& pose) { return At(pose); });
    const auto clip = [&](double Point::* axis, double edge, double inwards) {
      const std::vector<Point> whole = std::exchange(corners, {});
      for (size_t i = 0; i < whole.size(); ++i) {
        const Point &a = whole[i], &b = whole[(i + 1) % whole.size()];
        const double from = inwards * (a.*axis - edge), to = inwards * (b.*axis - edge);
        if (from >= 0) corners.push_back(a);
        if ((from >= 0) == (to >= 0)) continue;
        const double share = from / (from - to);
        corners.push_back({std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)});
      }
    };
    clip(&Point::x, box_.x, 1);
    clip(&Point::x, box_.right(), -1);
    clip(&Point::y, box_.y, 1);
    clip(&Point::y, box_.bottom(), -1);
    if (!corners.empty()) corners.push_back(corners.front());
    return corners;
  }

  void DrawArrowhead(Point from, Point to, double width, Colour colour) {
    const double heading = std::atan2(to.y - from.y, to.x - from.x);
    std::vector<Point> corners;
    for (const double turn : {0.0, 2.3, -2.3}) {
      corners.push_back({to.x + 2.3 * width * std::cos(heading + turn),
                         to.y + 2.3 * width * std::sin(heading + turn)});
    }
    canvas_.Polygon(corners, colour);
  }

  Canvas& canvas_;
  const v1::Grid& grid_;
  int width_;
  double cell_;
  Box box_;
};

void DrawPanel(MapView view, const Panel& panel, const Legend& legend, double largest) {
  view.DrawCells(CellColours(panel, legend, largest));
  if (panel.uncertainty != nullptr) view.DrawFence(*panel.uncertainty);
  for (const Area& area : panel.areas) view.DrawArea(area);
  for (int i = panel.paths.size() - 1; i >= 0; --i) {
    const int index = legend.PathIndex(panel.paths[i]);
    view.DrawPath(panel.paths[i], SeriesColour(index),
                  panel.paths.size() > 3 ? 0 : i - (panel.paths.size() - 1) / 2.0);
  }
  for (const Area& area : panel.areas) view.DrawLabel(area);
}

// Draws the heat map's colour bar, and returns the y of its bottom.
double DrawHeatScale(Canvas& canvas, double y, double largest) {
  constexpr int kShades = 50;
  const std::string label = "standard deviation of the reward";
  canvas.Text({kMargin + 2, y + 12}, label, {});
  const Box bar{kMargin + canvas.Measure(label, {}) + 16, y + 6, 200, 12};
  for (int i = 0; i < kShades; ++i) {
    const double x = bar.x + bar.width * i / kShades;
    canvas.Fill({x, bar.y, bar.right() - x, bar.height}, Heat((i + 0.5) / kShades));
  }
  const double top = largest > 0 ? std::pow(10, std::floor(std::log10(largest))) : 0;
  for (const double tick : {0.0, top / 10, top, 3 * top}) {
    const double share = HeatShare(tick, largest);
    if (tick > 0 && (share < 0.14 || share > 0.82)) continue;  // It would touch the ends' labels.
    canvas.Text({bar.x + share * bar.width, bar.bottom() + 10}, TickLabel(tick), kAxisFont,
                Align::kCentre);
  }
  canvas.Text({bar.right(), bar.bottom() + 10}, ValueLabel(largest), kAxisFont, Align::kCentre);
  return bar.bottom() + 18;
}

std::vector<Key> MapKeys(const std::vector<Panel>& panels, const Legend& legend) {
  std::vector<Key> keys;
  const auto add = [&](const Key& key) {
    if (!key.label.empty() && std::ranges::count(keys, key.label, &Key::label) == 0)
      keys.push_back(key);
  };
  for (int i = 0; i < std::ssize(legend.paths()); ++i) {
    add({legend.paths()[i], SeriesColour(i), Key::Shape::kLine});
  }
  if (!std::ranges::all_of(panels, &Panel::uncertainty)) {
    for (const TerrainKey& terrain : legend.terrains()) add({terrain.label, terrain.colour});
  }
  for (const Panel& panel : panels) {
    if (panel.uncertainty != nullptr && !panel.uncertainty->unfamiliar_states().empty()) {
      add({"fence round unfamiliar ground", kUnfamiliar, Key::Shape::kLine});
    }
  }
  return keys;
}

}  // namespace

absl::Status SaveMaps(const std::string& file, const std::vector<Panel>& panels) {
  const int columns = panels.size() == 4 ? 2 : std::min<int>(panels.size(), 3);
  const double room = columns == 1 ? 900 : 1200.0 / columns;
  int widest = 1;
  int tallest = 1;
  for (const Panel& panel : panels) {
    widest = std::max(widest, Width(*panel.grid));
    tallest = std::max(tallest, Height(*panel.grid));
  }
  double cell = std::min({kLargestCell, room / widest, 900.0 / tallest});
  if (cell > 1) cell = std::floor(cell * kPixelsPerPoint) / kPixelsPerPoint;
  const double panel_width = std::max(std::ceil(cell * widest), kNarrowestPanel);
  const double panel_height = kTitleHeight + std::ceil(cell * tallest);
  const double width = std::max(columns * (panel_width + kGap) - kGap, 440.0);

  const Legend legend(panels);
  const double largest = LargestDeviation(panels);
  Canvas canvas;
  double y = kMargin;
  for (int i = 0; i < std::ssize(panels); ++i) {
    const Point corner{kMargin + i % columns * (panel_width + kGap),
                       kMargin + std::div(i, columns).quot * (panel_height + kGap)};
    canvas.Text({corner.x, corner.y + 8}, panels[i].title, kTitleFont, Align::kLeft,
                columns == 1 ? width : panel_width);
    DrawPanel(MapView(canvas, *panels[i].grid, {corner.x, corner.y + kTitleHeight}, cell),
              panels[i], legend, largest);
    y = corner.y + panel_height;
  }
  y = canvas.Keys({kMargin, y + 12, width}, MapKeys(panels, legend));
  if (std::ranges::any_of(panels, &Panel::uncertainty)) y = DrawHeatScale(canvas, y + 2, largest);
  return canvas.Save(file, width + 2 * kMargin, y + kMargin / 2);
}

}  // namespace ird::pictures
