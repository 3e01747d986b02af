#include <grpcpp/generic/generic_stub.h>

#include <future>

#include "absl/strings/ascii.h"
#include "server/access/credentials.h"
#include "tests/server/served.h"

namespace ird::test {
namespace {

using server::Address;
using server::Credentials;
using server::Role;
using testing::AnyOf;
using testing::HasSubstr;
using testing::Not;

constexpr char kToken[] = "0123456789abcdef0123";

// A folder as an operator makes it.
class Secrets : public TemporaryFolder {
 public:
  Secrets() {
    const Outcome made = RunProgram({IRD_SOURCE_DIR "/tools/credentials.sh", path()});
    if (made.exit_code != 0) throw std::runtime_error(made.err);
  }

  std::string Read(const std::string& name) const { return ReadFile(*this / name); }
  std::string Token(const std::string& role) const {
    return std::string(absl::StripAsciiWhitespace(Read(role + ".token")));
  }
  // Trusts this folder's authority, and shows the certificate `name` of `owner`, if there is one.
  std::shared_ptr<grpc::ChannelCredentials> Tls(const Secrets* owner = nullptr,
                                                const std::string& name = "") const {
    if (owner == nullptr) return grpc::SslCredentials({Read("ca.pem")});
    return grpc::SslCredentials(
        {Read("ca.pem"), owner->Read(name + ".key"), owner->Read(name + ".pem")});
  }
};

// Sends an empty request, which on the wire is the same for every shape of RPC.
grpc::StatusCode Knock(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                       const std::string& token = "") {
  grpc::ClientContext context;
  if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
  const grpc::Slice nothing;
  const grpc::ByteBuffer request(&nothing, 1);
  grpc::ByteBuffer response;
  std::promise<grpc::StatusCode> code;
  grpc::GenericStub(channel).UnaryCall(
      &context, method.starts_with("/") ? method : "/ird.v1.IrdService/" + method, {}, &request,
      &response, [&](const grpc::Status& status) { code.set_value(status.error_code()); });
  return code.get_future().get();
}

TEST(AccessTest, EveryRpcChecksTheCredentialAndTheRole) {
  const Secrets ours;
  const Secrets strangers;
  ServerProcess server({"--credentials=" + ours.path().string()});
  const auto anonymous = Connect(server.address(), ours.Tls());
  const auto robot = Connect(server.address(), ours.Tls(&ours, "robot"));
  const auto designer = Connect(server.address(), ours.Tls(&ours, "designer"));
  const auto stranger = Connect(server.address(), ours.Tls(&strangers, "designer"));
  const auto plaintext = Connect(server.address());
  const testing::Matcher<grpc::StatusCode> let_in = AnyOf(grpc::OK, grpc::INVALID_ARGUMENT);

  // From the schema, so that an RPC which the server's table lacks fails here.
  const auto& service = *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
      v1::IrdService::service_full_name());
  for (int i = 0; i < service.method_count(); ++i) {
    const std::string& name = service.method(i)->name();
    SCOPED_TRACE(name);
    const bool reads =
        testing::Value(name, testing::ContainsRegex("^(Get|List|Plan|Score|Rate|Control|Suggest)"));
    const testing::Matcher<grpc::StatusCode> as_robot = reads ? let_in : grpc::PERMISSION_DENIED;
    EXPECT_EQ(Knock(anonymous, name), grpc::UNAUTHENTICATED);
    EXPECT_EQ(Knock(anonymous, name, strangers.Token("designer")), grpc::UNAUTHENTICATED);
    EXPECT_EQ(Knock(designer, name, strangers.Token("designer")), grpc::UNAUTHENTICATED);
    EXPECT_THAT(Knock(stranger, name), AnyOf(grpc::UNAVAILABLE, grpc::UNAUTHENTICATED));
    EXPECT_EQ(Knock(plaintext, name, ours.Token("designer")), grpc::UNAVAILABLE);
    EXPECT_THAT(Knock(anonymous, name, ours.Token("robot")), as_robot);
    EXPECT_THAT(Knock(robot, name), as_robot);
    EXPECT_THAT(Knock(anonymous, name, ours.Token("designer")), let_in);
    EXPECT_THAT(Knock(designer, name), let_in);
  }

  const std::string reflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  EXPECT_EQ(Knock(anonymous, reflection), grpc::UNAUTHENTICATED);
  EXPECT_EQ(Knock(anonymous, reflection, ours.Token("robot")), grpc::OK);
  EXPECT_EQ(Knock(robot, reflection), grpc::OK);
  EXPECT_EQ(RunProgram({kServerBinary, "--check-health", "--listen=" + server.address(),
                        "--credentials=" + ours.path().string()})
                .exit_code,
            0);
  const std::string log = server.Stop().err;
  EXPECT_THAT(log, HasSubstr("UNAUTHENTICATED"));
  for (const std::string& token :
       {ours.Token("robot"), ours.Token("designer"), strangers.Token("designer")}) {
    EXPECT_THAT(log, Not(HasSubstr(token)));
  }
}

TEST(AccessTest, ATokenMayComeFromTheEnvironment) {
  const ServerProcess server({}, {.environment = {{"IRD_SERVER_ROBOT_TOKEN", kToken}}});
  const auto channel = Connect(server.address());
  EXPECT_EQ(Knock(channel, "ListMdps"), grpc::UNAUTHENTICATED);
  EXPECT_EQ(Knock(channel, "ListMdps", kToken), grpc::OK);
  EXPECT_EQ(Knock(channel, "DeleteMdp", kToken), grpc::PERMISSION_DENIED);
}

TEST(AccessTest, TheServerRefusesToListenBeyondLoopbackUnprotected) {
  // The store cannot be opened, so no port is ever bound, even if the refusal should fail.
  const TemporaryFolder folder;
  const std::vector<std::string> command = {kServerBinary, "--listen=0.0.0.0:0",
                                            "--store=" + folder.Write("text", "not a database")};
  const Outcome refused = RunProgram(command);
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, HasSubstr("--insecure"));
  EXPECT_THAT(RunProgram(command, {.environment = {{"IRD_SERVER_INSECURE", "false"}}}).err,
              HasSubstr("--insecure"));
  EXPECT_THAT(RunProgram(command, {.environment = {{"IRD_SERVER_INSECURE", "1"}}}).err,
              Not(HasSubstr("--insecure")));
}

TEST(CredentialsTest, BeyondLoopbackNeedsBothTlsAndRoles) {
  const Secrets secrets;
  const Credentials tokens = *Credentials::Load({.robot_token = kToken});
  const Credentials tls = *Credentials::Load(
      {.certificate_file = secrets / "server.pem", .key_file = secrets / "server.key"});
  const Credentials both = *Credentials::Load({.folder = secrets.path()});
  for (const char* text : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.example:1"}) {
    const Address address = *Address::Parse(text, "--listen");
    EXPECT_FALSE(tokens.CheckExposure(address).ok()) << text;
    EXPECT_FALSE(tls.CheckExposure(address).ok()) << text;
    EXPECT_TRUE(both.CheckExposure(address).ok()) << text;
  }
  for (const char* text : {"127.0.0.1:0", "127.8.0.1:1", "LocalHost:1", "[::1]:1"}) {
    EXPECT_TRUE(Credentials().CheckExposure(*Address::Parse(text, "--listen")).ok()) << text;
  }
  for (const char* text : {"", "50051", ":50051", "::1:50051", "localhost", "localhost:65536"}) {
    EXPECT_FALSE(Address::Parse(text, "--listen").ok()) << text;
  }
}

TEST(CredentialsTest, TokenFilesAreReadHoweverTheyWereSaved) {
  const TemporaryFolder folder;
  const std::string token = kToken;
  const Credentials credentials = *Credentials::Load(
      {.robot_token_file =
           folder.Write("robots", "\xEF\xBB\xBF" + token + "\r\n\r\n# the second\r\n  x" + token)});
  EXPECT_TRUE(credentials.Authorize("Bearer " + token, {}, Role::kRobot).ok());
  EXPECT_TRUE(credentials.Authorize("bearer x" + token, {}, Role::kRobot).ok());
  for (const std::string& wrong : {token, "Bearer " + token.substr(1), std::string("Bearer ")}) {
    EXPECT_TRUE(absl::IsUnauthenticated(credentials.Authorize(wrong, {}, Role::kRobot)));
  }
}

TEST(CredentialsTest, MistakesInTheFilesAreRefusedWithoutShowingSecrets) {
  const Secrets secrets;
  const auto refusal = [](const server::CredentialSources& sources) {
    return std::string(Credentials::Load(sources).status().message());
  };
  EXPECT_THAT(refusal({.robot_token_file = secrets.Write("none", "\n")}), HasSubstr("no token"));
  EXPECT_THAT(refusal({.robot_token_file = secrets.Write("weak", "\nhunter2")}),
              testing::AllOf(HasSubstr("weak:2"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(refusal({.robot_token = kToken, .designer_token = kToken}), HasSubstr("same token"));
  EXPECT_THAT(refusal({.folder = secrets / "absent"}), HasSubstr("server.pem: cannot be read"));
  EXPECT_THAT(refusal({.client_ca_file = secrets / "ca.pem"}), HasSubstr("--tls-cert"));
  EXPECT_THAT(refusal({.folder = secrets.path(), .key_file = secrets / "robot.key"}),
              HasSubstr("is not the key of"));
  EXPECT_THAT(refusal({.folder = secrets.path(), .client_ca_file = secrets / "robot.token"}),
              HasSubstr("no certificate"));
}

TEST(CredentialsTest, OnlyAWholeUnitOfTheSubjectGivesARole) {
  const Secrets secrets;
  const Credentials credentials = *Credentials::Load({.folder = secrets.path()});
  EXPECT_TRUE(credentials.Authorize({}, "CN=lab,OU=designer,O=works", Role::kDesigner).ok());
  for (const char* subject : {"CN=designer", "OU=designers", R"(CN=a\,OU=designer,OU=robot)",
                              R"(CN=a\+OU=designer)", "CN=OU=designer"}) {
    EXPECT_TRUE(absl::IsPermissionDenied(credentials.Authorize({}, subject, Role::kDesigner)))
        << subject;
  }
}

}  // namespace
}  // namespace ird::test
