// ird convert: prints a world file as the API's Mdp message, in JSON.

#include <iostream>
#include <memory>

#include "client/cli/arguments/world_argument.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver_util.h"

namespace ird::cli {
namespace {

namespace protobuf = google::protobuf;

// Sorts map keys, so that a world always gives the same text. Unlike PrintJson it leaves out
// default values: to print those, protobuf first builds a tree that takes hundreds of bytes for
// each number.
absl::Status PrintWorld(const v1::Mdp& mdp) {
  const std::string binary = SerializeInOrder(mdp);
  const std::unique_ptr<protobuf::util::TypeResolver> types(
      protobuf::util::NewTypeResolverForDescriptorPool("",
                                                       protobuf::DescriptorPool::generated_pool()));
  protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  const auto status = protobuf::util::BinaryToJsonString(types.get(), "/" + mdp.GetTypeName(),
                                                         binary, &json, options);
  if (!status.ok()) return absl::InternalError(status.ToString());
  std::cout << json << '\n';
  return absl::OkStatus();
}

class Convert : public Command {
 public:
  void Declare(Flags& flags) override {
    world_.DeclareFile(flags);
    flags.Examples(
        {"ird convert examples/yard.yaml", "ird convert taxi.json --horizon 200 > world.json"});
  }

  absl::Status Run(Session& /*session*/) override {
    IRD_ASSIGN_OR_RETURN(const v1::Mdp* mdp, world_.Read());
    return PrintWorld(*mdp);
  }

 private:
  WorldArgument world_;
};

const Registration<Convert> kConvert("convert", "Print a world file as the API's Mdp, in JSON",
                                     Uses::kNoServer);

}  // namespace
}  // namespace ird::cli
