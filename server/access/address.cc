#include "server/access/address.h"

#include <arpa/inet.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "base/text.h"

namespace ird::server {

absl::StatusOr<Address> Address::Parse(absl::string_view text, absl::string_view flag) {
  const size_t colon = text.rfind(':');
  Address address = {.host = absl::AsciiStrToLower(text.substr(0, colon))};
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (colon == absl::string_view::npos || address.host.empty() ||
      (absl::StrContains(address.host, ':') && !bracketed) ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return Invalid(flag, Quoted(text), " must be HOST:PORT, as in 127.0.0.1:50051 or [::1]:50051");
  }
  return address;
}

std::string Address::ToString() const { return absl::StrCat(host, ":", port); }

bool Address::IsLoopback() const {
  in_addr numbers;
  if (inet_pton(AF_INET, host.c_str(), &numbers) == 1) return ntohl(numbers.s_addr) >> 24 == 127;
  return host == "localhost" || host == "[::1]";
}

Address Address::Local() const {
  return host == "0.0.0.0" || host == "[::]" ? Address{"127.0.0.1", port} : *this;
}

}  // namespace ird::server
