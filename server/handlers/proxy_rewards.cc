#include "server/handlers/proxy_rewards.h"

#include "server/catalog/catalog.h"
#include "server/catalog/records.h"
#include "server/convert/reward.h"
#include "server/convert/time.h"

namespace ird::server {

absl::Status HandleCreateProxyReward(Call& call, v1::CreateProxyRewardRequest& request,
                                     v1::ProxyReward& response) {
  IRD_RETURN_IF_ERROR(kMdps.CheckName(request.parent(), "parent"));
  IRD_ASSIGN_OR_RETURN(
      std::string name,
      kProxyRewards.NewName(request.parent(), request.proxy_reward_id(), "proxy_reward_id"));
  v1::ProxyReward& proxy = *request.mutable_proxy_reward();
  proxy.clear_name();
  proxy.clear_uid();
  proxy.clear_create_time();
  proxy.clear_expected_features();
  proxy.clear_log_partition();
  proxy.clear_derived_mdp();
  proxy.clear_unpriced_features();
  proxy.clear_unmapped_features();
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(proxy.ByteSizeLong()));
  Record record = NewRecord(kProxyRewards, std::move(name), SerializeStably(proxy));

  const auto complete = [&]() -> absl::Status {
    IRD_ASSIGN_OR_RETURN(const StoredWorld world, LoadWorld(call, request.parent(), "parent"));
    IRD_ASSIGN_OR_RETURN(const auto observation, BuildObservation(call, world, proxy, record.uid));
    proxy.set_name(record.name);
    proxy.set_uid(record.uid);
    *proxy.mutable_create_time() = TimeMessage();
    WriteObservation(*world.world, *observation, proxy);
    if (proxy.has_table()) {
      v1::ProxyReward bulk;
      bulk.mutable_table()->Swap(proxy.mutable_table());
      record.bulk = SerializeStably(bulk);
    }
    record.summary = SerializeStably(proxy);
    record.dependencies = {{request.parent(), world.uid}};
    return absl::OkStatus();
  };
  return CreateResource(call, record, complete, v1::VIEW_FULL, response);
}

absl::Status HandleGetProxyReward(Call& call, const v1::GetProxyRewardRequest& request,
                                  v1::ProxyReward& response) {
  return GetResource(call, kProxyRewards, request.name(), request.view(), response);
}

absl::Status HandleListProxyRewards(Call& call, const v1::ListProxyRewardsRequest& request,
                                    v1::ListProxyRewardsResponse& response) {
  Reference parent;
  if (request.parent() != "mdps/-") {
    IRD_ASSIGN_OR_RETURN(parent, FindResource(call, kMdps, request.parent(), "parent"));
  }
  IRD_ASSIGN_OR_RETURN(
      *response.mutable_next_page_token(),
      ListResources(call, kProxyRewards, parent.name, request.page_size(), request.page_token(),
                    [&] { return response.add_proxy_rewards(); }));
  return absl::OkStatus();
}

absl::Status HandleDeleteProxyReward(Call& call, const v1::DeleteProxyRewardRequest& request,
                                     google::protobuf::Empty& /*response*/) {
  return DeleteResource(call, kProxyRewards, request.name(), request.uid());
}

}  // namespace ird::server
