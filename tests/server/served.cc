#include "tests/server/served.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/text_format.h"

namespace ird::test {
namespace {

std::vector<std::string> WithMetrics(std::vector<std::string> flags) {
  flags.insert(flags.begin(), "--metrics-listen=127.0.0.1:0");
  return flags;
}

}  // namespace

void ParseText(const std::string& text, google::protobuf::Message& message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument(text);
  }
}

v1::Mdp Drawn(const std::vector<std::string>& rows, int horizon) {
  auto mdp = Parse<v1::Mdp>(R"(grid {
      start {}
      terrains { symbol: "." features { key: "dirt" value: 1 } }
      terrains { symbol: "g" features { key: "grass" value: 1 } }
      terrains { symbol: "T" features { key: "target" value: 1 } goal: true }
      terrains { symbol: "#" blocked: true } })");
  if (absl::StrContains(absl::StrJoin(rows, ""), "L")) {
    ParseText(R"(symbol: "L" features { key: "lava" value: 1 })",
              *mdp.mutable_grid()->add_terrains());
  }
  mdp.mutable_grid()->mutable_rows()->Assign(rows.begin(), rows.end());
  mdp.set_horizon(horizon);
  return mdp;
}

v1::Mdp Yard() { return Drawn({"..g.", ".gg.", "...T"}); }

v1::Mdp Field(int side, int horizon) {
  std::vector<std::string> rows(side, std::string(side, '.'));
  rows.back().back() = 'T';
  return Drawn(rows, horizon);
}

std::shared_ptr<grpc::Channel> Connect(
    const std::string& address, const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

testing::Matcher<grpc::Status> IsRefused(grpc::StatusCode code, const std::string& words) {
  return testing::AllOf(testing::Property(&grpc::Status::error_code, code),
                        testing::Property(&grpc::Status::error_message, testing::HasSubstr(words)));
}

testing::Matcher<grpc::Status> Blames(const std::string& field) {
  return testing::AllOf(
      IsRefused(grpc::INVALID_ARGUMENT),
      testing::Property(&grpc::Status::error_message, testing::StartsWith(field + ": ")));
}

v1::CreateMdpRequest MdpRequest(const std::string& id, const v1::Mdp& mdp) {
  v1::CreateMdpRequest request;
  request.set_mdp_id(id);
  *request.mutable_mdp() = mdp;
  return request;
}

Served::Served(std::vector<std::string> flags)
    : ServerProcess(WithMetrics(std::move(flags))), stub_(Connect(address())) {}

v1::Mdp Served::CreateMdp(const std::string& id, const v1::Mdp& mdp) {
  return Call(&Stub::CreateMdp, MdpRequest(id, mdp));
}

v1::CreatePosteriorRequest Served::Teach(const std::string& id, const v1::Mdp& mdp) {
  auto proxy = Parse<v1::CreateProxyRewardRequest>(R"(proxy_reward_id: "first" proxy_reward {
      weights { values { key: "dirt" value: -1 } values { key: "grass" value: -3 } } })");
  proxy.set_parent(CreateMdp(id, mdp).name());
  v1::CreatePosteriorRequest request;
  request.set_posterior_id(id);
  request.mutable_posterior()->add_proxy_rewards(Call(&Stub::CreateProxyReward, proxy).name());
  return request;
}

std::string Served::Scrape() const {
  return RunProgram({"curl", "--silent", "--noproxy", "*", AddressOf("metrics") + "/metrics"}).out;
}

double Served::Metric(const std::string& series) const {
  const std::string text = Scrape();
  const size_t found = text.find(absl::StrCat("\n", series, " "));
  return found == std::string::npos ? 0 : std::stod(text.substr(found + series.size() + 2));
}

bool Served::Reaches(const std::string& series, double value) const {
  return Eventually([&] { return Metric(series) == value; });
}

}  // namespace ird::test

void grpc::PrintTo(const Status& status, std::ostream* out) {
  *out << "code " << status.error_code() << ", " << status.error_message();
}
