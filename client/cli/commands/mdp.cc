// ird mdp create, get, list and delete.
#include <iostream>

#include "client/cli/arguments/world_argument.h"
#include "client/cli/commands/resource_commands.h"
#include "client/cli/reports/reports.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

class CreateMdp : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, kIdHelp).Required();
    world_.DeclareFile(flags);
    flags.Examples({"ird mdp create yard examples/yard.yaml"});
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const v1::Mdp* world, world_.Read());
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Mdp mdp, world_.Locate(client.CreateMdp(id_, *world)));
    if (session.json()) return PrintJson(mdp);
    Say("Stored ", ShortName(mdp.name()), ".");
    PrintMdp(mdp);
    return absl::OkStatus();
  }

  std::string id_;
  WorldArgument world_;
};

class GetMdp : public Command {
  void Declare(Flags& flags) override {
    flags.Add("ID", &id_, "A stored MDP").Required();
    AddPictureFlag(flags, "--picture", &picture_, "Draw the map");
  }

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const v1::Mdp mdp, client.GetMdp(MdpName(id_)));
    const pictures::Panel panel{.title = ShortName(mdp.name()), .grid = &mdp.grid()};
    if (!picture_.empty()) {
      if (!mdp.has_grid()) return Invalid("--picture", "only a grid can be drawn");
      IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture_, {panel}));
    }
    if (session.json()) return PrintJson(mdp);
    if (mdp.has_grid()) std::cout << pictures::TerminalMaps({panel}, session.terminal()) << '\n';
    PrintMdp(mdp);
    return absl::OkStatus();
  }

  std::string id_;
  std::string picture_;
};

class ListMdps : public Command {
  void Declare(Flags& /*flags*/) override {}

  absl::Status Run(Session& session) override {
    IRD_ASSIGN_OR_RETURN(const Client client, session.Connect());
    IRD_ASSIGN_OR_RETURN(const std::vector<v1::Mdp> mdps, client.ListMdps());
    if (session.json()) {
      v1::ListMdpsResponse all;
      all.mutable_mdps()->Add(mdps.begin(), mdps.end());
      return PrintJson(all);
    }
    std::vector<std::vector<std::string>> rows = {{"mdp", "kind", "horizon", "features"}};
    for (const v1::Mdp& mdp : mdps) {
      const v1::MdpSummary& summary = mdp.summary();
      rows.push_back({ShortName(mdp.name()), Kind(summary),
                      summary.site() ? "-" : absl::StrCat(summary.horizon()),
                      Listed(summary.feature_names())});
    }
    PrintTable(rows);
    return absl::OkStatus();
  }
};

class DeleteMdp : public DeleteCommand {
  absl::Status Delete(const Client& client, const std::string& typed) override {
    return client.DeleteMdp(MdpName(typed));
  }
};

const Registration<CreateMdp> kCreate("mdp create", "Store a world from a file");
const Registration<GetMdp> kGet("mdp get", "Show a stored world");
const Registration<ListMdps> kList("mdp list", "List the stored worlds");
const Registration<DeleteMdp> kDelete("mdp delete", "Delete worlds that have no proxy rewards");

}  // namespace
}  // namespace ird::cli
