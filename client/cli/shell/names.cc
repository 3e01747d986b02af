#include "client/cli/shell/names.h"

#include <vector>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace ird::cli {

std::string MdpName(const std::string& typed) {
  return absl::StrCat("mdps/", absl::StripPrefix(typed, "mdps/"));
}

std::string PosteriorName(const std::string& typed) {
  return absl::StrCat("posteriors/", absl::StripPrefix(typed, "posteriors/"));
}

std::string DeploymentName(const std::string& typed) {
  return absl::StrCat("deployments/", absl::StripPrefix(typed, "deployments/"));
}

absl::StatusOr<std::string> ProxyName(const std::string& typed) {
  const std::vector<std::string> parts = absl::StrSplit(typed, '/');
  if (parts.size() == 2) return absl::StrCat("mdps/", parts[0], "/proxyRewards/", parts[1]);
  if (parts.size() == 4 && parts[0] == "mdps" && parts[2] == "proxyRewards") return typed;
  return absl::InvalidArgumentError(
      absl::StrCat("\"", typed, "\" does not name a proxy reward: write MDP/ID, as in yard/first"));
}

std::string ShortName(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, '/');
  return parts.size() == 4 ? absl::StrCat(parts[1], "/", parts[3]) : parts.back();
}

std::string UniqueId(const std::string& prefix) {
  absl::BitGen random;
  return absl::StrCat(prefix, "-", absl::Hex(absl::Uniform<uint32_t>(random), absl::kZeroPad8));
}

}  // namespace ird::cli
