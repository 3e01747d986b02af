// The RPCs that create, read and delete proxy rewards.
#pragma once

#include "google/protobuf/empty.pb.h"
#include "ird/v1/resources.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleCreateProxyReward(Call& call, v1::CreateProxyRewardRequest& request,
                                     v1::ProxyReward& response);
absl::Status HandleGetProxyReward(Call& call, const v1::GetProxyRewardRequest& request,
                                  v1::ProxyReward& response);
absl::Status HandleListProxyRewards(Call& call, const v1::ListProxyRewardsRequest& request,
                                    v1::ListProxyRewardsResponse& response);
absl::Status HandleDeleteProxyReward(Call& call, const v1::DeleteProxyRewardRequest& request,
                                     google::protobuf::Empty& response);

}  // namespace ird::server
