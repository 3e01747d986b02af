// Lets the Python tests work the C++ client library, so that one suite holds both to one behaviour.
//
// Each line in is "VERB TIMEOUT xHEX", and each line out "CODE RESUMPTIONS xHEX". The bytes are a
// message or a name, and after a failure an ird.v1.Error.
#include <iostream>
#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "ird/control_stream.h"

namespace ird {
namespace {

class Driver {
 public:
  explicit Driver(Client client) : client_(std::move(client)) {}

  absl::StatusOr<std::string> Do(const std::string& verb, double timeout,
                                 const std::string& bytes) {
    if (verb == "delete") {
      absl::Status status = client_.DeleteMdp(bytes);
      if (!status.ok()) return status;
      return "";
    }
    if (verb == "list") {
      const auto mdps = client_.ListMdps();
      if (!mdps.ok()) return mdps.status();
      std::string names;
      for (const v1::Mdp& mdp : *mdps) absl::StrAppend(&names, mdp.name(), " ");
      return names;
    }
    v1::ControlRequest request;
    if (!request.ParseFromString(bytes)) return absl::InternalError("not a ControlRequest");
    if (verb == "open") {
      stream_.emplace(client_.WithTimeout(absl::Seconds(timeout)), request.route(),
                      request.perception());
      return "";
    }
    const auto reply = stream_->Step(request);
    if (!reply.ok()) return reply.status();
    return reply->SerializeAsString();
  }

  int64_t resumptions() const { return stream_ ? stream_->resumptions() : 0; }

 private:
  Client client_;
  std::optional<ControlStream> stream_;
};

}  // namespace
}  // namespace ird

// The arguments are the seconds of `retry_for` and of `keepalive`.
int main(int /*argc*/, char** argv) {
  std::ios::sync_with_stdio(false);
  ird::ClientOptions options = ird::ClientOptions::FromEnvironment();
  options.retry_for = absl::Seconds(std::atof(argv[1]));
  options.keepalive = absl::Seconds(std::atof(argv[2]));
  ird::Driver driver(ird::Client::Connect(options).value());
  std::string verb, hex;
  for (double timeout = 0; std::cin >> verb >> timeout >> hex;) {
    const auto result = driver.Do(verb, timeout, absl::HexStringToBytes(hex.substr(1)));
    const std::string bytes =
        result.ok() ? *result : ird::ErrorOf(result.status()).SerializeAsString();
    std::cout << result.status().raw_code() << ' ' << driver.resumptions() << " x"
              << absl::BytesToHexString(bytes) << '\n'
              << std::flush;
  }
}
