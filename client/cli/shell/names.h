// Resource names as users type them ("yard/first") and as the API has them
// ("mdps/yard/proxyRewards/first"). Either form is accepted wherever a name is.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace ird::cli {

std::string MdpName(const std::string& typed);
std::string PosteriorName(const std::string& typed);
std::string DeploymentName(const std::string& typed);
absl::StatusOr<std::string> ProxyName(const std::string& typed);

// The form that users type, from the API's full name.
std::string ShortName(const std::string& name);

// `prefix` with a random suffix, so that the id does not collide with a user's on a shared server.
std::string UniqueId(const std::string& prefix);

}  // namespace ird::cli
