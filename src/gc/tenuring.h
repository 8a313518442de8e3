// When to promote. Keeping survivors young pays only if many of them then die: a program that is building something
// lasting would just have it copied again and again. So the age follows how the oldest cohort last fared.
#pragma once

#include <array>

#include "base/types.h"

namespace dewar::gc {

class Tenuring {
 public:
  static constexpr u32 kOldestAge = 4;
  // Bytes that a young collection copied, by the number of collections that they had survived before it.
  using Census = std::array<size_t, kOldestAge + 1>;

  // Objects of this age are promoted.
  u32 promotion_age() const { return promotion_age_; }

  // If survivor space `overflowed`, some of the younger ones were promoted as well.
  void learn(const Census& copied, bool overflowed);

 private:
  u32 promotion_age_ = 1;
  u32 collections_without_cohort_ = 0;
  Census kept_young_{};  // By the age that they have now.
};

}  // namespace dewar::gc
