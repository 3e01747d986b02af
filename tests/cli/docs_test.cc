// Runs the commands in README.md and docs/. A block fenced as ```sh is run, and one fenced as
// ```bash is not. A page's blocks make one script, which has a server and a folder of its own.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/support/server_process.h"

namespace ird::test {
namespace {

namespace fs = std::filesystem;

std::string Script(const fs::path& page) {
  std::string script;
  bool inside = false;
  for (absl::string_view line : absl::StrSplit(ReadFile(page), '\n')) {
    const absl::string_view bare = absl::StripAsciiWhitespace(line);
    if (inside && bare != "```") absl::StrAppend(&script, line, "\n");
    inside = inside ? bare != "```" : bare == "```sh";
  }
  return script;
}

std::vector<fs::path> PagesWithCommands() {
  std::vector<fs::path> pages = {IRD_SOURCE_DIR "/README.md"};
  for (const fs::path& file : fs::directory_iterator(IRD_SOURCE_DIR "/docs")) pages.push_back(file);
  std::erase_if(pages, [](const fs::path& page) {
    return page.extension() != ".md" || !fs::exists(page) || Script(page).empty();
  });
  std::ranges::sort(pages);
  return pages;
}

class Docs : public testing::TestWithParam<fs::path> {};

TEST_P(Docs, CommandsWorkAsWritten) {
  const ServerProcess server;
  const TemporaryFolder folder;
  fs::copy(IRD_SOURCE_DIR "/examples", folder / "examples", fs::copy_options::recursive);
  fs::create_directory_symlink(fs::path(IRD_BIN_DIR).parent_path(), folder / "build");
  const Outcome outcome =
      RunProgram({"/bin/bash", "-exo", "pipefail", folder.Write(".script", Script(GetParam()))},
                 {.environment = {{"IRD_SERVER", server.address()},
                                  {"PATH", absl::StrCat(IRD_BIN_DIR ":", std::getenv("PATH"))}},
                  .folder = folder.path()});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(Page, Docs, testing::ValuesIn(PagesWithCommands()), [](const auto& page) {
  std::string name = page.param.stem();
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace ird::test
