#include "server/admission/wire.h"

#include <algorithm>

#include "base/status.h"
#include "google/protobuf/io/coded_stream.h"

namespace ird::server {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

// The estimated memory for each parsed item. These allow for arrays that double as they grow, and
// for the core's copy of each name.
constexpr int64_t kMessageBytes = 256;
constexpr int64_t kStringBytes = 96;
constexpr int64_t kNumberBytes = 24;
constexpr int kMostDepth = 32;

// See "Encoding" in Protobuf's guide.
enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// The API has no groups and no fixed-width integers.
WireType WireTypeOf(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return kFixed64;
    case FieldDescriptor::CPPTYPE_FLOAT:
      return kFixed32;
    case FieldDescriptor::CPPTYPE_STRING:
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return kDelimited;
    default:
      return kVarint;
  }
}

absl::Status Malformed(absl::string_view field) {
  return Invalid(field, "is not valid protobuf for this API");
}

absl::StatusOr<int64_t> MessageBytes(absl::string_view wire, const Descriptor& type, int depth);

// The parsed size of a length-delimited field: a message, a string or packed numbers.
absl::StatusOr<int64_t> DelimitedBytes(absl::string_view wire, const FieldDescriptor& field,
                                       int depth) {
  if (field.message_type() != nullptr) {
    if (depth == kMostDepth) return Invalid(field.name(), "is nested over ", kMostDepth, " deep");
    return Within(field.name(), MessageBytes(wire, *field.message_type(), depth + 1));
  }
  if (WireTypeOf(field) != kVarint) return kStringBytes + std::ssize(wire);
  // Packed varints. The factor of 4 is because an arena keeps every array that was outgrown.
  return 4 * sizeof(int32_t) *
         std::ranges::count_if(wire, [](char byte) { return (byte & 0x80) == 0; });
}

absl::StatusOr<int64_t> MessageBytes(absl::string_view wire, const Descriptor& type, int depth) {
  const int size = static_cast<int>(wire.size());
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(wire.data()), size);
  int64_t bytes = kMessageBytes;
  while (input.CurrentPosition() < size) {
    const uint32_t tag = input.ReadTag();
    const int number = static_cast<int>(tag >> 3), found = static_cast<int>(tag & 7);
    const FieldDescriptor* field = type.FindFieldByNumber(number);
    if (field == nullptr) {
      return Invalid(absl::StrCat("field ", number), "is not in this server's ", type.name(),
                     "; the client may be from a newer release");
    }
    if (found != WireTypeOf(*field) && !(found == kDelimited && field->is_packable())) {
      return Malformed(field->name());
    }
    if (found != kDelimited) {
      uint64_t ignored = 0;
      if (!(found == kVarint ? input.ReadVarint64(&ignored)
                             : input.Skip(found == kFixed64 ? 8 : 4)))
        return Malformed(field->name());
      bytes += kNumberBytes;
      continue;
    }
    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length) || !input.Skip(length)) return Malformed(field->name());
    IRD_ASSIGN_OR_RETURN(
        const int64_t inner,
        DelimitedBytes(wire.substr(input.CurrentPosition() - length, length), *field, depth));
    bytes += inner;
  }
  return bytes;
}

}  // namespace

absl::StatusOr<int64_t> ParsedBytes(absl::string_view wire, const Descriptor& type) {
  return MessageBytes(wire, type, 0);
}

}  // namespace ird::server
