#include "client/formats/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

namespace ird::formats {
namespace {

constexpr absl::string_view kMagic = "\x93NUMPY";

template <typename T>
double Decode(const char* bytes, bool swap) {
  std::array<char, sizeof(T)> raw;
  std::memcpy(raw.data(), bytes, sizeof(T));
  if (swap) std::reverse(raw.begin(), raw.end());
  return static_cast<double>(std::bit_cast<T>(raw));
}

struct ElementType {
  absl::string_view code;  // A kind, then a size in bytes.
  double (*decode)(const char*, bool);

  size_t size() const { return code[1] - '0'; }
};

constexpr std::array<ElementType, 11> kTypes = {{
    {"f8", Decode<double>},
    {"f4", Decode<float>},
    {"i8", Decode<int64_t>},
    {"i4", Decode<int32_t>},
    {"i2", Decode<int16_t>},
    {"i1", Decode<int8_t>},
    {"u8", Decode<uint64_t>},
    {"u4", Decode<uint32_t>},
    {"u2", Decode<uint16_t>},
    {"u1", Decode<uint8_t>},
    {"b1", Decode<uint8_t>},
}};

struct Header {
  const ElementType* type = nullptr;
  bool swap = false;
  bool fortran_order = false;
  Array::Shape shape;
  int64_t count = 1;
};

// Takes the header's text off the front of `bytes`.
absl::StatusOr<absl::string_view> TakeHeader(const std::filesystem::path& file,
                                             absl::string_view& bytes) {
  if (absl::StartsWith(bytes, "PK")) {
    return Invalid(Place(file), "this is a .npz archive; save one array with numpy.save");
  }
  if (!IsNpy(bytes)) return Invalid(Place(file), "not a NumPy .npy file");
  absl::Status truncated = Invalid(Place(file), "truncated within its header");
  if (bytes.size() < 12) return truncated;
  const int version = static_cast<uint8_t>(bytes[6]);
  if (version < 1 || version > 3) {
    return Invalid(Place(file), ".npy version ", version, " is not one of 1, 2 and 3");
  }
  const bool swap = std::endian::native == std::endian::big;
  const auto size =
      static_cast<size_t>((version == 1 ? Decode<uint16_t> : Decode<uint32_t>)(&bytes[8], swap));
  bytes.remove_prefix(version == 1 ? 10 : 12);
  if (size > bytes.size()) return truncated;
  const absl::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return text;
}

absl::StatusOr<Header> ParseHeader(const std::filesystem::path& file, absl::string_view text) {
  // The header is a Python literal, which parses as YAML once its tuples are turned into lists.
  IRD_ASSIGN_OR_RETURN(const Document document,
                       ParseDocument(file, absl::StrReplaceAll(text, {{"(", "["}, {")", "]"}})));
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(Node(document), {"descr", "fortran_order", "shape"}));
  Header header;
  IRD_ASSIGN_OR_RETURN(header.fortran_order, fields.Get<bool>("fortran_order"));

  const absl::string_view descr = fields.Get<absl::string_view>("descr").value_or("a record");
  for (const ElementType& type : kTypes) {
    if (descr.size() == 3 && descr.substr(1) == type.code) header.type = &type;
  }
  if (header.type == nullptr) {
    return Invalid(Place(file), "the dtype is ", Quoted(descr),
                   "; save booleans, integers, float32 or float64, as with array.astype(float)");
  }
  header.swap = descr[0] == (std::endian::native == std::endian::big ? '<' : '>');

  IRD_ASSIGN_OR_RETURN(const Node shape, fields.Require("shape"));
  if (!shape.is_list() || shape.size() == 0)
    return shape.Expected("an array with at least one axis");
  for (const Node axis : shape) {
    IRD_ASSIGN_OR_RETURN(const int length, axis.As<int>());
    header.count *= length;
    if (length < 1 || header.count > kMaxValues) {
      return Invalid(Place(file), "an array must hold from 1 to ", kMaxValues, " values");
    }
    header.shape.push_back(length);
  }
  if (header.shape.size() > 8) return Invalid(Place(file), "an array may have at most 8 axes");
  return header;
}

}  // namespace

bool IsNpy(absl::string_view bytes) { return absl::StartsWith(bytes, kMagic); }

absl::StatusOr<Array> ParseNpy(const std::filesystem::path& file, absl::string_view bytes,
                               Gaps gaps) {
  IRD_ASSIGN_OR_RETURN(const absl::string_view text, TakeHeader(file, bytes));
  IRD_ASSIGN_OR_RETURN(const Header header, ParseHeader(file, text));
  const size_t wanted = header.count * header.type->size();
  if (bytes.size() != wanted) {
    return Invalid(Place(file), bytes.size() < wanted ? "truncated: " : "", "the shape ",
                   ShapeText(header.shape), " needs ", wanted, " bytes of data, and there are ",
                   bytes.size());
  }

  const int axes = static_cast<int>(header.shape.size());
  std::vector<int64_t> strides(axes);
  int64_t stride = static_cast<int64_t>(header.type->size());
  for (int i = 0; i < axes; ++i) {
    const int axis = header.fortran_order ? i : axes - 1 - i;
    strides[axis] = stride;
    stride *= header.shape[axis];
  }

  Array array{header.shape, std::vector<double>(header.count)};
  Array::Shape index(axes);
  int64_t offset = 0;
  for (double& value : array.values) {
    value = header.type->decode(&bytes[offset], header.swap);
    if (!IsAllowed(value, gaps)) {
      return Invalid(Place(file), "the value at ", ShapeText(index), " is ", value,
                     "; all must be finite");
    }
    for (int axis = axes - 1; axis >= 0; --axis) {
      offset += strides[axis];
      if (++index[axis] < header.shape[axis]) break;
      offset -= strides[axis] * header.shape[axis];
      index[axis] = 0;
    }
  }
  return array;
}

}  // namespace ird::formats
