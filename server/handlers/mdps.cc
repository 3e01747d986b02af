#include "server/handlers/mdps.h"

#include "server/catalog/catalog.h"
#include "server/catalog/records.h"
#include "server/convert/mdp.h"
#include "server/convert/time.h"

namespace ird::server {

absl::Status HandleCreateMdp(Call& call, v1::CreateMdpRequest& request, v1::Mdp& response) {
  IRD_ASSIGN_OR_RETURN(std::string name, kMdps.NewName("", request.mdp_id(), "mdp_id"));
  v1::Mdp& mdp = *request.mutable_mdp();
  mdp.clear_name();
  mdp.clear_uid();
  mdp.clear_summary();
  mdp.clear_create_time();
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(mdp.ByteSizeLong()));
  std::string bulk = SerializeStably(mdp);
  Record record = NewRecord(kMdps, std::move(name), bulk);
  record.bulk = std::move(bulk);

  const auto complete = [&]() -> absl::Status {
    IRD_ASSIGN_OR_RETURN(const StoredWorld stored, MakeWorld(call, mdp, "mdp", record.uid));
    v1::Mdp basic;
    basic.set_name(record.name);
    basic.set_uid(record.uid);
    basic.set_horizon(mdp.horizon());
    if (mdp.has_discount()) basic.set_discount(mdp.discount());
    *basic.mutable_create_time() = TimeMessage();
    WriteSummary(*stored.world, *basic.mutable_summary());
    record.summary = SerializeStably(basic);
    return absl::OkStatus();
  };
  return CreateResource(call, record, complete, v1::VIEW_BASIC, response);
}

absl::Status HandleGetMdp(Call& call, const v1::GetMdpRequest& request, v1::Mdp& response) {
  return GetResource(call, kMdps, request.name(), request.view(), response);
}

absl::Status HandleListMdps(Call& call, const v1::ListMdpsRequest& request,
                            v1::ListMdpsResponse& response) {
  IRD_ASSIGN_OR_RETURN(*response.mutable_next_page_token(),
                       ListResources(call, kMdps, "", request.page_size(), request.page_token(),
                                     [&] { return response.add_mdps(); }));
  return absl::OkStatus();
}

absl::Status HandleDeleteMdp(Call& call, const v1::DeleteMdpRequest& request,
                             google::protobuf::Empty& /*response*/) {
  return DeleteResource(call, kMdps, request.name(), request.uid());
}

}  // namespace ird::server
