// Draws grids and paths in text.
#pragma once

#include <string>
#include <vector>

#include "client/pictures/panel.h"

namespace ird::pictures {

struct Terminal {
  int columns = 100;
  bool colour = false;
};

// Lines for a terminal, legend included. Panels go side by side as far as they fit, and a grid that
// is too large is shrunk.
std::string TerminalMaps(const std::vector<Panel>& panels, const Terminal& terminal);

}  // namespace ird::pictures
