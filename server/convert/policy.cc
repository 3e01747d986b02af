#include "server/convert/policy.h"

#include "google/protobuf/io/coded_stream.h"
#include "server/admission/cost.h"

namespace ird::server {
namespace {

int64_t EntryCount(const Mdp& mdp) { return int64_t{mdp.state_count()} * mdp.horizon(); }

int64_t WireBytes(const Mdp& mdp, bool compact) {
  using google::protobuf::io::CodedOutputStream;
  return EntryCount(mdp) * (compact ? CodedOutputStream::VarintSize32(mdp.action_count() - 1)
                                    : sizeof(double) * mdp.action_count());
}

// Gives `write` the `width` values of each step and state in turn.
template <typename T, typename Write>
absl::Status Fill(Call& call, const Mdp& mdp, int width, google::protobuf::RepeatedField<T>& field,
                  const Write& write) {
  const int count = static_cast<int>(EntryCount(mdp) * width);
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(sizeof(T) * count));
  field.Reserve(count);
  T* next = field.AddNAlreadyReserved(count);
  for (int step = 0; step < mdp.horizon(); ++step) {
    IRD_RETURN_IF_ERROR(call.context().Check());
    for (int state = 0; state < mdp.state_count(); ++state, next += width) {
      write(step, state, absl::MakeSpan(next, width));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPolicySize(const Mdp& mdp, bool compact) {
  if (WireBytes(mdp, compact) <= kMaxPolicyBytes) return absl::OkStatus();
  const bool compact_fits = WireBytes(mdp, true) <= kMaxPolicyBytes;
  return Invalid("include_policy", "a policy over ", mdp.state_count(), " states and ",
                 mdp.horizon(), " steps takes ", WireBytes(mdp, compact) >> 20,
                 " MiB, and the limit is ", kMaxPolicyBytes >> 20, " MiB; ",
                 compact_fits ? "ask for the compact form if it is deterministic, or " : "",
                 "follow it on a Control stream");
}

absl::Status WritePolicy(Call& call, const Mdp& mdp, const Policy& policy, bool compact,
                         v1::Policy& message) {
  const auto* actions = compact ? dynamic_cast<const DeterministicPolicy*>(&policy) : nullptr;
  IRD_RETURN_IF_ERROR(CheckPolicySize(mdp, actions != nullptr));
  message.set_step_count(mdp.horizon());
  message.set_state_count(mdp.state_count());
  message.set_action_count(mdp.action_count());
  if (actions != nullptr) {
    return Fill(call, mdp, 1, *message.mutable_actions(),
                [&](int step, int state, auto out) { out[0] = actions->action(step, state); });
  }
  return Fill(call, mdp, mdp.action_count(), *message.mutable_action_probabilities(),
              [&](int step, int state, auto out) { policy.Probabilities(step, state, out); });
}

}  // namespace ird::server
