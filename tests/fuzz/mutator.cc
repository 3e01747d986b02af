// Changes a script a field at a time, so that most mutants get past the parser to the checks.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "tests/fuzz/script.h"

// Weak, since only libFuzzer supplies it, and only libFuzzer calls the mutator.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace ird::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr size_t kMaxCalls = 6;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  void Mutate(std::vector<ScriptedCall>& calls) {
    const size_t index = Below(calls.size());
    ScriptedCall& call = calls[index];
    const auto request = NewRequest(call.method);
    if (OneIn(30) && calls.size() < kMaxCalls) {
      calls.push_back(call);
    } else if (OneIn(30) && calls.size() > 1) {
      calls.erase(calls.begin() + index);
    } else if (OneIn(15) || !request->ParseFromString(call.wire)) {
      call.wire = Scrambled(call.wire);
    } else {
      Mutate(*request);
      call.wire = request->SerializeAsString();
    }
  }

 private:
  size_t Below(size_t count) { return random_() % count; }
  bool OneIn(size_t count) { return Below(count) == 0; }
  template <typename T>
  T Pick(std::initializer_list<T> values) {
    return values.begin()[Below(values.size())];
  }

  static std::string Scrambled(std::string bytes) {
    const size_t size = bytes.size();
    bytes.resize(size + 16);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
  }

  int32_t Changed(int32_t value) {
    if (OneIn(2)) return static_cast<int32_t>(int64_t{value} + Pick({-2, -1, 1, 2}));
    return Pick({0, 1, 2, 3, -1, 8, 100, 1000, 46341, 65536, 1'000'000, INT32_MAX, INT32_MIN});
  }
  int64_t Changed(int64_t /*seed*/) { return Pick<int64_t>({0, -1, 7, INT64_MAX, INT64_MIN}); }
  bool Changed(bool value) { return !value; }
  double Changed(double value) {
    if (OneIn(2))
      return value * Pick({-1.0, 0.5, 2.0, 1e3, 1e-3, 1 + 1e-9}) + Pick({0.0, 0.0, 1.0});
    return Pick({0.0, 1.0, -1.0, 0.5, 1e-9, 1e9, -1e15, 1e30, 1e-300, 5e-324, 1e155, -1.7e308,
                 kInfinity, -kInfinity, kInfinity - kInfinity});
  }
  std::string Changed(const std::string& value) {
    if (OneIn(4)) return Scrambled(value);
    if (!value.empty() && OneIn(2)) {  // Keeps a grid's rows equally long.
      std::string text = value;
      text[Below(text.size())] = Pick({'.', '#', 'g', 'G', 'L', 'k'});
      return text;
    }
    return Pick({"", "dirt", "grass", "lava", "target", "new", "mdps/yard", "mdps/volcano",
                 "mdps/chain", "mdps/depot", "mdps/-", "mdps/yard/proxyRewards/first",
                 "mdps/chain/proxyRewards/table", "mdps/volcano/proxyRewards/answer",
                 "posteriors/outdoor", "posteriors/asked", "posteriors/given", "posteriors/new"});
  }

  // Mostly picks a field that is set, to reach deep into the request.
  void Mutate(Message& message) {
    const auto* reflection = message.GetReflection();
    const auto* type = message.GetDescriptor();
    std::vector<const FieldDescriptor*> set;
    reflection->ListFields(message, &set);
    const FieldDescriptor* field =
        set.empty() || OneIn(4) ? type->field(Below(type->field_count())) : set[Below(set.size())];
    if (OneIn(20)) return reflection->ClearField(&message, field);
    const int size = field->is_repeated() ? reflection->FieldSize(message, field) : 0;
    if (size > 0 && OneIn(8)) {
      reflection->SwapElements(&message, field, Below(size), size - 1);
      if (OneIn(2)) reflection->RemoveLast(&message, field);
      return;
    }
    Change(message, field, size == 0 || OneIn(6) ? -1 : static_cast<int>(Below(size)));
  }

  // An `index` of -1 appends to a repeated field.
  void Change(Message& message, const FieldDescriptor* field, int index) {
    const auto* r = message.GetReflection();
#define IRD_CHANGE(CPPTYPE, Name, Type)                                            \
  case FieldDescriptor::CPPTYPE:                                                   \
    if (!field->is_repeated()) {                                                   \
      return r->Set##Name(&message, field, Changed(r->Get##Name(message, field))); \
    }                                                                              \
    if (index < 0) return r->Add##Name(&message, field, Changed(Type()));          \
    return r->SetRepeated##Name(&message, field, index,                            \
                                Changed(r->GetRepeated##Name(message, field, index)))
    switch (field->cpp_type()) {
      IRD_CHANGE(CPPTYPE_INT32, Int32, int32_t);
      IRD_CHANGE(CPPTYPE_INT64, Int64, int64_t);
      IRD_CHANGE(CPPTYPE_ENUM, EnumValue, int32_t);
      IRD_CHANGE(CPPTYPE_BOOL, Bool, bool);
      IRD_CHANGE(CPPTYPE_DOUBLE, Double, double);
      IRD_CHANGE(CPPTYPE_STRING, String, std::string);
      case FieldDescriptor::CPPTYPE_MESSAGE:
        if (!field->is_repeated()) return Mutate(*r->MutableMessage(&message, field));
        return Mutate(index < 0 ? *r->AddMessage(&message, field)
                                : *r->MutableRepeatedMessage(&message, field, index));
      default:
        return;  // No request has a field of another type.
    }
  }

  std::minstd_rand random_;
};

}  // namespace
}  // namespace ird::test

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  auto calls = ird::test::ParseScript({reinterpret_cast<const char*>(data), size});
  if (calls.empty()) calls.push_back({"Plan", ""});
  ird::test::Mutator(seed).Mutate(calls);
  const std::string text = ird::test::PrintScript(calls);
  if (text.size() > max_size) return size;
  std::ranges::copy(text, data);
  return text.size();
}
