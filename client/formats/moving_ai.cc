// The grid maps of the Moving AI pathfinding benchmarks.

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "client/formats/readers.h"

namespace ird::formats {
namespace {

constexpr absl::string_view kSymbols = ".GS@OTW";

struct Header {
  int width = 0;
  int height = 0;
  int line_count = 0;
};

std::vector<std::string> Words(absl::string_view line) {
  return absl::StrSplit(absl::AsciiStrToLower(line), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
}

absl::StatusOr<Header> ReadHeader(const std::filesystem::path& file,
                                  const std::vector<absl::string_view>& lines) {
  Header header;
  for (const absl::string_view line : lines) {
    const std::vector<std::string> words = Words(line);
    const std::string place = Place(file, ++header.line_count);
    if (words.empty() || words == std::vector<std::string>{"type", "octile"}) continue;
    if (words == std::vector<std::string>{"map"}) {
      if (header.height == 0)
        return Invalid(place, "the line \"height H\" must come before this one");
      if (header.width == 0)
        return Invalid(place, "the line \"width W\" must come before this one");
      if (int64_t{header.width} * header.height <= kMaxCells) return header;
      return Invalid(place, "a map may have at most ", kMaxCells, " cells");
    }
    int& size = words[0] == "width" ? header.width : header.height;
    if (words.size() != 2 || (words[0] != "width" && words[0] != "height") || size != 0 ||
        !absl::SimpleAtoi(words[1], &size) || size < 1) {
      return Invalid(place,
                     "expected \"type octile\", \"height H\", \"width W\" and \"map\", found ",
                     Quoted(line));
    }
  }
  return Invalid(Place(file), "truncated before the line \"map\"");
}

void AddTerrains(v1::Grid& grid) {
  for (const char symbol : kSymbols) {
    v1::Terrain& terrain = *grid.add_terrains();
    terrain.set_symbol(std::string(1, symbol));
    if (symbol == '.' || symbol == 'G' || symbol == 'S') {
      (*terrain.mutable_features())[symbol == 'S' ? "swamp" : "ground"] = 1;
    } else {
      terrain.set_blocked(true);  // Water too, which cannot be entered from land.
    }
  }
}

}  // namespace

bool IsMovingAi(absl::string_view bytes) {
  const absl::string_view start =
      absl::StripLeadingAsciiWhitespace(WithoutByteOrderMark(bytes)).substr(0, 5);
  return absl::EqualsIgnoreCase(start, "type ") || absl::EqualsIgnoreCase(start, "type\t");
}

absl::Status ReadMovingAi(const std::filesystem::path& file, absl::string_view bytes,
                          World& world) {
  if (absl::StrContains(bytes, '\0')) return Invalid(Place(file), "not ASCII or UTF-8 text");
  const std::vector<absl::string_view> lines = Lines(bytes);
  IRD_ASSIGN_OR_RETURN(const Header header, ReadHeader(file, lines));
  v1::Grid& grid = *world.mdp.mutable_grid();
  for (int line = header.line_count + 1; line <= std::ssize(lines); ++line) {
    std::string row = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(lines[line - 1]));
    if (row.empty()) continue;
    if (const size_t x = row.find_first_not_of(kSymbols.data()); x != std::string::npos) {
      return Invalid(Place(file, line), "cell ", x, " is ", Quoted(row.substr(x, 1)),
                     ", not one of ", kSymbols);
    }
    if (std::ssize(row) != header.width) {
      return Invalid(Place(file, line), "this row has ", row.size(), " cells, and the width is ",
                     header.width);
    }
    grid.add_rows(std::move(row));
  }
  if (grid.rows_size() != header.height) {
    return Invalid(Place(file), "there are ", grid.rows_size(), " rows, and the height is ",
                   header.height);
  }
  AddTerrains(grid);
  grid.set_diagonal(true);
  return absl::OkStatus();
}

}  // namespace ird::formats
