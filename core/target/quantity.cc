#include "core/target/quantity.h"

namespace ird {

RewardTable Quantity::Scaled(double factor) const {
  RewardTable scaled = barred.values.empty() ? reward : barred;
  double* value = scaled.values.data();
  for (size_t state = 0; state < scaled.values.size() / scaled.stride; ++state) {
    for (int action = 0; action < scaled.stride; ++action) {
      *value++ = IsBarred(state, action) ? kBarredReward : factor * reward.at(state, action);
    }
  }
  return scaled;
}

}  // namespace ird
