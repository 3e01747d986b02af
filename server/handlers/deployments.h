// The RPCs that make, read and change deployments.
#pragma once

#include "google/protobuf/empty.pb.h"
#include "ird/v1/deployment.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleCreateDeployment(Call& call, const v1::CreateDeploymentRequest& request,
                                    v1::Deployment& response);
absl::Status HandleGetDeployment(Call& call, const v1::GetDeploymentRequest& request,
                                 v1::Deployment& response);
absl::Status HandleListDeployments(Call& call, const v1::ListDeploymentsRequest& request,
                                   v1::ListDeploymentsResponse& response);
absl::Status HandleUpdateDeployment(Call& call, const v1::UpdateDeploymentRequest& request,
                                    v1::Deployment& response);
absl::Status HandleDeleteDeployment(Call& call, const v1::DeleteDeploymentRequest& request,
                                    google::protobuf::Empty& response);
absl::Status HandleListRevisions(Call& call, const v1::ListRevisionsRequest& request,
                                 v1::ListRevisionsResponse& response);
absl::Status HandleRollbackDeployment(Call& call, const v1::RollbackDeploymentRequest& request,
                                      v1::Deployment& response);
absl::Status HandleAddZone(Call& call, const v1::AddZoneRequest& request, v1::Deployment& response);
absl::Status HandleDeleteZone(Call& call, const v1::DeleteZoneRequest& request,
                              v1::Deployment& response);

}  // namespace ird::server
