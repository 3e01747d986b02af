#include "client/cli/arguments/world_argument.h"

#include "absl/strings/match.h"
#include "client/cli/shell/output.h"

namespace ird::cli {

void WorldArgument::Declare(Flags& flags) {
  const Flag world =
      flags.Add("WORLD", &typed_, "A stored MDP, or a file: any name with a dot or a slash");
  flags.Add("--deployment ID", &deployment_id_, "In place of WORLD and the posterior")
      .Excludes(world);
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
  flags.Add("--discount G", &options_.discount,
            "What a step counts against the one before, instead of the file's");
  flags.Add("--without LIST", &options_.without, "Features of a table, or layers, to leave out");
  flags.Add("--allow-unknown", &options_.allow_unknown,
            "Leave the unknown cells of a ROS map unblocked");
  flags.Add("--keep-yaw", &options_.keep_yaw,
            "Turn a ROS map by its origin's yaw, which Nav2 ignores");
}

bool WorldArgument::is_file() const {
  if (file_only_ || absl::StrContains(typed_, '.')) return true;
  return absl::StrContains(typed_, '/') && !absl::StartsWith(typed_, "mdps/");
}

std::string WorldArgument::stored_name() const {
  return is_deployment() ? deployment_.mdp() : MdpName(typed_);
}

absl::Status WorldArgument::CheckStored() const {
  if (typed().empty()) return absl::InvalidArgumentError("give a WORLD or --deployment");
  for (const auto& [flag, given] : {std::pair{"--horizon", options_.horizon.has_value()},
                                    {"--discount", options_.discount.has_value()},
                                    {"--without", !options_.without.empty()},
                                    {"--keep-yaw", options_.keep_yaw},
                                    {"--allow-unknown", options_.allow_unknown}}) {
    if (given)
      return Invalid(flag, "applies to files, and \"", typed(),
                     "\" is a stored MDP, which never changes");
  }
  return absl::OkStatus();
}

absl::Status WorldArgument::FindStored(const Client& client) {
  IRD_RETURN_IF_ERROR(CheckStored());
  if (!is_deployment() || !deployment_.name().empty()) return absl::OkStatus();
  IRD_ASSIGN_OR_RETURN(deployment_, client.GetDeployment(DeploymentName(deployment_id_)));
  return absl::OkStatus();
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
    IRD_RETURN_IF_ERROR(FindStored(client));
    IRD_ASSIGN_OR_RETURN(v1::Mdp mdp, client.GetMdp(stored_name()));
    world_.mdp = std::move(mdp);
    loaded_ = true;
  }
  return &world_.mdp;
}

absl::StatusOr<const v1::Grid*> WorldArgument::LoadGrid(const Client& client) {
  if (!is_file() && !loaded_) {
    IRD_RETURN_IF_ERROR(FindStored(client));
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
