#include "server/access/credentials.h"

#include <openssl/pem.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "server/catalog/digest.h"

namespace ird::server {
namespace {

constexpr size_t kShortestToken = 16;

absl::StatusOr<std::string> ReadText(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return Invalid(path, "cannot be read: ", std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return std::string(absl::StripPrefix(text.str(), "\xEF\xBB\xBF"));
}

// The first object of its kind in `pem`, or null. The empty password keeps OpenSSL from prompting.
template <typename T>
std::shared_ptr<T> ParsePem(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
                            void (*free)(T*)) {
  const std::shared_ptr<BIO> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                    BIO_free);
  std::string password;
  return {read(source.get(), nullptr, nullptr, password.data()), free};
}

absl::StatusOr<std::shared_ptr<X509>> ParseCertificate(const std::string& pem,
                                                       const std::string& path) {
  std::shared_ptr<X509> certificate = ParsePem(pem, PEM_read_bio_X509, X509_free);
  if (certificate == nullptr) return Invalid(path, "holds no certificate in PEM format");
  return certificate;
}

void TakeFromFolder(CredentialSources& sources) {
  const std::filesystem::path folder = sources.folder;
  const auto take = [&](std::string& path, const char* name, bool required) {
    // If this is set, the path is taken, and reading it reports the error.
    std::error_code unreadable;
    if (path.empty() &&
        (required || std::filesystem::exists(folder / name, unreadable) || unreadable)) {
      path = folder / name;
    }
  };
  take(sources.certificate_file, "server.pem", true);
  take(sources.key_file, "server.key", true);
  take(sources.client_ca_file, "ca.pem", false);
  take(sources.robot_token_file, "robot.token", false);
  take(sources.designer_token_file, "designer.token", false);
}

absl::StatusOr<Role> RoleOfSubject(absl::string_view subject) {
  // An escaped separator is part of a value. Splitting there would let the value pose as an OU.
  const std::string plain =
      absl::StrReplaceAll(subject, {{"\\\\", "_"}, {"\\,", "_"}, {"\\+", "_"}});
  const std::vector<absl::string_view> parts = absl::StrSplit(plain, absl::ByAnyChar(",+"));
  if (absl::c_linear_search(parts, "OU=designer")) return Role::kDesigner;
  if (absl::c_linear_search(parts, "OU=robot")) return Role::kRobot;
  return absl::PermissionDeniedError(
      "the client certificate names no role; its subject needs OU=robot or OU=designer");
}

}  // namespace

absl::StatusOr<Credentials> Credentials::Load(CredentialSources sources, bool required) {
  if (!sources.folder.empty()) TakeFromFolder(sources);
  Credentials credentials;
  credentials.required_ = required;
  IRD_RETURN_IF_ERROR(credentials.LoadTls(sources));
  IRD_RETURN_IF_ERROR(credentials.LoadTokens(sources.robot_token_file, Role::kRobot));
  IRD_RETURN_IF_ERROR(credentials.LoadTokens(sources.designer_token_file, Role::kDesigner));
  if (!sources.robot_token.empty()) {
    IRD_RETURN_IF_ERROR(
        credentials.AddToken(sources.robot_token, Role::kRobot, "IRD_SERVER_ROBOT_TOKEN"));
  }
  if (!sources.designer_token.empty()) {
    IRD_RETURN_IF_ERROR(
        credentials.AddToken(sources.designer_token, Role::kDesigner, "IRD_SERVER_DESIGNER_TOKEN"));
  }
  return credentials;
}

absl::Status Credentials::LoadTls(const CredentialSources& sources) {
  if (sources.certificate_file.empty() && sources.key_file.empty() &&
      sources.client_ca_file.empty()) {
    return absl::OkStatus();
  }
  if (sources.certificate_file.empty() || sources.key_file.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  IRD_ASSIGN_OR_RETURN(certificate_, ReadText(sources.certificate_file));
  IRD_ASSIGN_OR_RETURN(const auto leaf, ParseCertificate(certificate_, sources.certificate_file));
  IRD_ASSIGN_OR_RETURN(key_, ReadText(sources.key_file));
  const auto key = ParsePem(key_, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (key == nullptr) return Invalid(sources.key_file, "holds no unencrypted key in PEM format");
  if (X509_check_private_key(leaf.get(), key.get()) != 1) {
    return Invalid(sources.key_file, "is not the key of ", sources.certificate_file);
  }
  if (sources.client_ca_file.empty()) return absl::OkStatus();
  IRD_ASSIGN_OR_RETURN(client_ca_, ReadText(sources.client_ca_file));
  return ParseCertificate(client_ca_, sources.client_ca_file).status();
}

absl::Status Credentials::LoadTokens(const std::string& path, Role role) {
  if (path.empty()) return absl::OkStatus();
  IRD_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  int number = 0;
  bool any = false;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    IRD_RETURN_IF_ERROR(AddToken(line, role, absl::StrCat(path, ":", number)));
    any = true;
  }
  // Ignoring an empty file might leave the server open to everyone.
  return any || required_ ? absl::OkStatus() : Invalid(path, "holds no token");
}

absl::Status Credentials::AddToken(absl::string_view token, Role role, absl::string_view source) {
  token = absl::StripAsciiWhitespace(token);
  if (token.size() < kShortestToken || !absl::c_all_of(token, absl::ascii_isgraph)) {
    return Invalid(source, "a token must be ", kShortestToken,
                   " or more ASCII characters with no spaces; `openssl rand -hex 32` makes one");
  }
  if (roles_.emplace(Sha256(token), role).first->second != role) {
    return Invalid(source, "the same token is given to robots and to designers");
  }
  return absl::OkStatus();
}

absl::Status Credentials::CheckExposure(const Address& address) const {
  if (address.IsLoopback() || (has_tls() && is_required())) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "will not listen on ", address.ToString(), ", which is beyond loopback, without ",
      has_tls() ? "tokens or client certificates" : "TLS and credentials",
      ": whoever can write a reward can steer the robots. Give --credentials=FOLDER "
      "(`ird-credentials FOLDER HOST`, or `./dev credentials` in the source, makes one), or accept "
      "the risk with --insecure"));
}

absl::StatusOr<Role> Credentials::RoleOfToken(absl::string_view authorization) const {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) {
    return absl::UnauthenticatedError("the authorization header must be \"Bearer TOKEN\"");
  }
  const auto found =
      roles_.find(Sha256(absl::StripAsciiWhitespace(authorization.substr(kScheme.size()))));
  if (found == roles_.end())
    return absl::UnauthenticatedError("the server does not know this token");
  return found->second;
}

absl::Status Credentials::Authorize(std::optional<absl::string_view> authorization,
                                    std::optional<absl::string_view> subject, Role needed) const {
  if (!is_required()) return absl::OkStatus();
  if (!authorization && !subject) {
    return absl::UnauthenticatedError(absl::StrCat(
        "the server needs ", roles_.empty() && !client_ca_.empty() ? "" : "a bearer token",
        roles_.empty() || client_ca_.empty() ? "" : " or ",
        client_ca_.empty() ? "" : "a client certificate"));
  }
  IRD_ASSIGN_OR_RETURN(const Role role,
                       authorization ? RoleOfToken(*authorization) : RoleOfSubject(*subject));
  if (role >= needed) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "only a designer may change what is stored, and this credential is a robot's");
}

std::shared_ptr<const Credentials> CurrentCredentials::get() const {
  const absl::MutexLock lock(&mutex_);
  return current_;
}

absl::Status CurrentCredentials::Reload() {
  IRD_ASSIGN_OR_RETURN(Credentials fresh, Credentials::Load(sources_, get()->is_required()));
  const absl::MutexLock lock(&mutex_);
  current_ = std::make_shared<Credentials>(std::move(fresh));
  ++version_;
  return absl::OkStatus();
}

}  // namespace ird::server
