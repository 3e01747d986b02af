// The names of resources, as in "mdps/yard/proxyRewards/first".
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace ird::server {

struct Collection {
  const char* id;  // The part of a name that comes before a resource's own id.
  const Collection* parent = nullptr;

  // "mdps/yard/proxyRewards/", where `parent_name` is "mdps/yard".
  std::string Prefix(absl::string_view parent_name = "") const;

  // Refusals name `field`.
  absl::Status CheckName(absl::string_view name, absl::string_view field) const;
  absl::StatusOr<std::string> NewName(absl::string_view parent_name, absl::string_view resource_id,
                                      absl::string_view field) const;
};

inline constexpr Collection kMdps = {"mdps"};
inline constexpr Collection kProxyRewards = {"proxyRewards", &kMdps};
inline constexpr Collection kPosteriors = {"posteriors"};
inline constexpr Collection kDeployments = {"deployments"};

// The last part of a name.
inline std::string IdOf(const std::string& name) { return name.substr(name.rfind('/') + 1); }

}  // namespace ird::server
