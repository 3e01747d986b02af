// Who may call the server, and how it proves its own identity.
#pragma once

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "server/access/address.h"
#include "server/method.h"

namespace ird::server {

// Where the credentials are. Each may be empty.
struct CredentialSources {
  // A folder from tools/credentials.sh. It supplies any file that is not named below.
  std::string folder;
  std::string certificate_file;
  std::string key_file;
  std::string client_ca_file;
  std::string robot_token_file;
  std::string designer_token_file;
  std::string robot_token;
  std::string designer_token;
};

class Credentials {
 public:
  // Errors never quote a secret. With `required`, callers need a credential even if none is
  // configured, so a token file may be empty.
  static absl::StatusOr<Credentials> Load(CredentialSources sources, bool required = false);

  // As PEM. All are empty without TLS, and client_ca() is empty without client certificates.
  const std::string& certificate() const { return certificate_; }
  const std::string& key() const { return key_; }
  const std::string& client_ca() const { return client_ca_; }

  bool has_tls() const { return !certificate_.empty(); }
  bool is_required() const { return required_ || !client_ca_.empty() || !roles_.empty(); }

  // Refuses an address beyond loopback unless there is TLS, and callers need credentials.
  absl::Status CheckExposure(const Address& address) const;

  // Whether a caller has the `needed` role, by the value of its authorization header or else by
  // the subject (RFC 2253) of a certificate that TLS has verified.
  absl::Status Authorize(std::optional<absl::string_view> authorization,
                         std::optional<absl::string_view> subject, Role needed) const;

 private:
  absl::Status LoadTls(const CredentialSources& sources);
  absl::Status LoadTokens(const std::string& path, Role role);
  absl::Status AddToken(absl::string_view token, Role role, absl::string_view source);
  absl::StatusOr<Role> RoleOfToken(absl::string_view authorization) const;

  bool required_ = false;
  std::string certificate_;
  std::string key_;
  std::string client_ca_;
  // Keyed by each token's digest, so that the timing of a lookup reveals nothing about any token.
  absl::flat_hash_map<std::string, Role> roles_;
};

// The credentials in force, which can be read again while calls are served.
class CurrentCredentials {
 public:
  CurrentCredentials(CredentialSources sources, Credentials first)
      : sources_(std::move(sources)), current_(std::make_shared<Credentials>(std::move(first))) {}

  std::shared_ptr<const Credentials> get() const;
  int version() const { return version_; }

  // Reads the sources again. After a failure the old credentials stay in force.
  absl::Status Reload();

 private:
  const CredentialSources sources_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<const Credentials> current_ ABSL_GUARDED_BY(mutex_);
  std::atomic<int> version_ = 0;
};

}  // namespace ird::server
