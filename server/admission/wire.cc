#include "server/admission/wire.h"

#include "base/status.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format.h"

namespace ird::server {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormat;
using google::protobuf::internal::WireFormatLite;

// With room for arrays that double as they grow, and for the copies that the core takes.
constexpr int64_t kMessageBytes = 256;
constexpr int64_t kStringBytes = 96;
constexpr int64_t kNumberBytes = 24;

absl::Status Malformed(absl::string_view field) {
  return Invalid(field, "is not valid protobuf for this API");
}

// Of a message, a string or packed numbers.
absl::StatusOr<int64_t> DelimitedBytes(absl::string_view wire, const FieldDescriptor& field) {
  if (field.message_type() != nullptr) {
    return Within(field.name(), ParsedBytes(wire, *field.message_type()));
  }
  if (field.type() == FieldDescriptor::TYPE_STRING) return kStringBytes + std::ssize(wire);
  return std::ssize(wire) * (field.type() == FieldDescriptor::TYPE_DOUBLE ? 2 : 8);
}

}  // namespace

absl::StatusOr<int64_t> ParsedBytes(absl::string_view wire,
                                    const google::protobuf::Descriptor& type) {
  const int size = static_cast<int>(wire.size());
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(wire.data()), size);
  int64_t bytes = kMessageBytes;
  while (input.CurrentPosition() < size) {
    const uint32_t tag = input.ReadTag();
    const int number = WireFormatLite::GetTagFieldNumber(tag);
    const FieldDescriptor* field = type.FindFieldByNumber(number);
    if (field == nullptr) {
      return Invalid(absl::StrCat("field ", number), "is not in this server's ", type.name(),
                     "; the client may be from a newer release");
    }
    const WireFormatLite::WireType found = WireFormatLite::GetTagWireType(tag);
    const bool delimited = found == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
    if (found != WireFormat::WireTypeForFieldType(field->type()) &&
        !(delimited && field->is_packable())) {
      return Malformed(field->name());
    }
    if (!delimited) {
      if (!WireFormatLite::SkipField(&input, tag)) return Malformed(field->name());
      bytes += kNumberBytes;
      continue;
    }
    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length) || !input.Skip(length)) return Malformed(field->name());
    IRD_ASSIGN_OR_RETURN(
        const int64_t inner,
        DelimitedBytes(wire.substr(input.CurrentPosition() - length, length), *field));
    bytes += inner;
  }
  return bytes;
}

}  // namespace ird::server
