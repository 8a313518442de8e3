#include "gc/tenuring.h"

#include <algorithm>

namespace dewar::gc {
namespace {

// Copying this much again costs less than the rest of a collection does.
constexpr size_t kNegligibleBytes = 64 * kKiB;
// While everything is promoted at once there is no cohort to learn from, so every so often one is kept back.
constexpr u32 kCollectionsBetweenTrials = 3;

}  // namespace

void Tenuring::learn(const Census& copied, bool overflowed) {
  u32 oldest = kOldestAge;
  while (oldest > 0 && kept_young_[oldest] == 0) oldest--;
  const bool was_futile = oldest > 0 && copied[oldest] > std::max(kept_young_[oldest] / 4 * 3, kNegligibleBytes);

  // After an overflow the cohorts' sizes are unknown, and would look as if most of each had died.
  for (u32 age = 0; age < kOldestAge; age++)
    kept_young_[age + 1] = age < promotion_age_ && !overflowed ? copied[age] : 0;

  if (was_futile) {
    promotion_age_ = oldest - 1;
  } else if (overflowed) {
    promotion_age_ = promotion_age_ > 1 ? 1 : 0;
  } else if (oldest > 0 || ++collections_without_cohort_ % kCollectionsBetweenTrials == 0) {
    promotion_age_ = std::min(std::max(promotion_age_, oldest + 1), kOldestAge);
  }
}

}  // namespace dewar::gc
