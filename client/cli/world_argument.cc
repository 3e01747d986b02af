#include "client/cli/world_argument.h"

#include "absl/strings/match.h"
#include "client/cli/names.h"
#include "client/cli/output.h"

namespace ird::cli {

void WorldArgument::Declare(Flags& flags) {
  flags.Add("WORLD", &typed_, "A stored MDP, or a file: any name with a dot or a slash").Required();
  DeclareOptions(flags);
}

void WorldArgument::DeclareFile(Flags& flags) {
  file_only_ = true;
  flags
      .Add("FILE", &typed_,
           "A world in YAML or JSON, a ROS map, a site, a Moving AI map or a Gymnasium table")
      .Required();
  DeclareOptions(flags);
}

void WorldArgument::DeclareOptions(Flags& flags) {
  flags.Add("--horizon N", &options_.horizon, "Steps in an episode, instead of the file's");
  flags.Add("--allow-unknown", &options_.allow_unknown,
            "Leave the unknown cells of a ROS map unblocked");
  flags.Add("--keep-yaw", &options_.keep_yaw,
            "Turn a ROS map by its origin's yaw, which Nav2 ignores");
}

bool WorldArgument::is_file() const {
  if (file_only_ || absl::StrContains(typed_, '.')) return true;
  return absl::StrContains(typed_, '/') && !absl::StartsWith(typed_, "mdps/");
}

std::string WorldArgument::stored_name() const { return MdpName(typed_); }

absl::Status WorldArgument::CheckNoFileOptions() const {
  if (!options_.horizon && !options_.allow_unknown && !options_.keep_yaw) return absl::OkStatus();
  return Invalid(options_.horizon    ? "--horizon"
                 : options_.keep_yaw ? "--keep-yaw"
                                     : "--allow-unknown",
                 "applies to files, and \"", typed_, "\" is a stored MDP, which never changes");
}

absl::StatusOr<const v1::Mdp*> WorldArgument::Read() {
  if (!loaded_) {
    IRD_ASSIGN_OR_RETURN(world_, formats::ReadWorld(typed_, options_));
    for (const std::string& note : world_.notes) Note("note: ", note);
    loaded_ = true;
  }
  return &world_.mdp;
}

absl::StatusOr<const v1::Mdp*> WorldArgument::Load(const Client& client) {
  if (is_file()) return Read();
  if (!loaded_) {
    IRD_RETURN_IF_ERROR(CheckNoFileOptions());
    IRD_ASSIGN_OR_RETURN(v1::Mdp mdp, client.GetMdp(stored_name()));
    world_.mdp = std::move(mdp);
    loaded_ = true;
  }
  return &world_.mdp;
}

absl::StatusOr<const v1::Grid*> WorldArgument::LoadGrid(const Client& client) {
  if (!is_file() && !loaded_) {
    IRD_ASSIGN_OR_RETURN(const v1::Mdp basic, client.GetMdp(stored_name(), v1::VIEW_BASIC));
    if (basic.summary().width() == 0) return nullptr;
  }
  IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, Load(client));
  return mdp->has_grid() ? &mdp->grid() : nullptr;
}

absl::Status WorldArgument::Locate(const absl::Status& status) const {
  if (!is_file() || !loaded_) return status;
  return world_.sources.Locate("inline_mdp", world_.sources.Locate("mdp", status));
}

}  // namespace ird::cli
