// ird convert

#include "client/cli/command.h"
#include "client/cli/output.h"
#include "client/cli/world_argument.h"

namespace ird::cli {
namespace {

class Convert : public Command {
 public:
  void Declare(Flags& flags) override {
    world_.DeclareFile(flags);
    flags.Examples(
        {"ird convert examples/yard.yaml", "ird convert taxi.json --horizon 200 > world.json"});
  }

  absl::Status Run(Session& /*session*/) override {
    IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, world_.Read());
    return PrintJson(*mdp);
  }

 private:
  WorldArgument world_;
};

const Registration<Convert> kConvert("convert", "Print a world file as the API's Mdp, in JSON",
                                     Uses::kNoServer);

}  // namespace
}  // namespace ird::cli
