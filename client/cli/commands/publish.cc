#include "client/cli/commands/publish.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/shell/output.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

bool Confirmed() {
  std::cout << "Publish this to the fleet? [y/N] " << std::flush;
  std::string line;
  if (!std::getline(std::cin, line)) Say("");
  line = absl::AsciiStrToLower(absl::StripAsciiWhitespace(line));
  return line == "y" || line == "yes";
}

}  // namespace

absl::StatusOr<v1::AnswerResponse> PreviewAndPublish(const Session& session, const Client& client,
                                                     v1::AnswerRequest answer, const v1::Mdp& world,
                                                     const std::string& picture, bool yes) {
  answer.set_preview(true);
  IRD_ASSIGN_OR_RETURN(v1::AnswerResponse preview, client.Answer(answer));
  const std::vector<pictures::Panel> panels = PreviewPanels(preview, world.grid());
  if (!picture.empty()) IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture, panels));
  if (!session.json()) {
    if (!preview.trip_changes().empty())
      std::cout << pictures::TerminalMaps(panels, session.terminal()) << '\n';
    PrintPreview(preview, world.grid());
    Say("");
  }
  if (!yes) {
    if (session.json() || !Confirmed()) {
      Note("Nothing was published; --yes does that.");
      return preview;
    }
    answer.set_etag(preview.deployment().etag());  // What was agreed to is what was shown.
  }
  answer.set_preview(false);
  IRD_ASSIGN_OR_RETURN(v1::AnswerResponse published, client.Answer(answer));
  if (!session.json()) PrintRevision(published.deployment());
  return published;
}

}  // namespace ird::cli
