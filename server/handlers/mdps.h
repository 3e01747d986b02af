// The RPCs that create, read and delete MDPs.
#pragma once

#include "google/protobuf/empty.pb.h"
#include "ird/v1/resources.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleCreateMdp(Call& call, v1::CreateMdpRequest& request, v1::Mdp& response);
absl::Status HandleGetMdp(Call& call, const v1::GetMdpRequest& request, v1::Mdp& response);
absl::Status HandleListMdps(Call& call, const v1::ListMdpsRequest& request,
                            v1::ListMdpsResponse& response);
absl::Status HandleDeleteMdp(Call& call, const v1::DeleteMdpRequest& request,
                             google::protobuf::Empty& response);

}  // namespace ird::server
