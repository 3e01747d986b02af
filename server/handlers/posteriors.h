// The RPCs that create, read and delete posteriors.
#pragma once

#include "google/protobuf/empty.pb.h"
#include "ird/v1/resources.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleCreatePosterior(Call& call, v1::CreatePosteriorRequest& request,
                                   v1::Posterior& response);
absl::Status HandleInferPosterior(Call& call, v1::CreatePosteriorRequest& request,
                                  absl::FunctionRef<void(const v1::InferenceProgress&)> report,
                                  v1::InferenceProgress& last);
absl::Status HandleGetPosterior(Call& call, const v1::GetPosteriorRequest& request,
                                v1::Posterior& response);
absl::Status HandleListPosteriors(Call& call, const v1::ListPosteriorsRequest& request,
                                  v1::ListPosteriorsResponse& response);
absl::Status HandleDeletePosterior(Call& call, const v1::DeletePosteriorRequest& request,
                                   google::protobuf::Empty& response);

}  // namespace ird::server
