// SHA-256, by which requests and tokens are recognised without being kept.
#pragma once

#include <openssl/sha.h>

#include <string>

#include "absl/strings/string_view.h"

namespace ird::server {

inline std::string Sha256(absl::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

}  // namespace ird::server
