#include "gc/tenuring.h"

#include <gtest/gtest.h>

#include <utility>

namespace dewar::gc {
namespace {

// For each byte that survives its first collection.
struct Outcome {
  double copies;
  double promoted;
};

// `survival` of each cohort lives through another collection.
Outcome simulate(double survival) {
  constexpr size_t kFresh = 8 * kMiB;
  constexpr int kCollections = 100;
  Tenuring tenuring;
  Tenuring::Census copied{kFresh};
  Outcome total{};
  for (int collection = 0; collection < kCollections; collection++) {
    Tenuring::Census next{kFresh};
    for (u32 age = 0; age < copied.size(); age++) {
      const double share = static_cast<double>(copied[age]) / kFresh / kCollections;
      total.copies += share;
      if (age >= tenuring.promotion_age()) {
        total.promoted += share;
      } else {
        next[age + 1] = static_cast<size_t>(static_cast<double>(copied[age]) * survival);
      }
    }
    tenuring.learn(std::exchange(copied, next), false);
  }
  return total;
}

TEST(Tenuring, LastingDataIsSeldomCopiedTwice) { EXPECT_LT(simulate(1).copies, 1.5); }

TEST(Tenuring, DataThatDiesSoonIsSeldomPromoted) { EXPECT_LT(simulate(0.3).promoted, 0.05); }

TEST(Tenuring, RepeatedOverflowPromotesAtOnce) {
  Tenuring tenuring;
  for (int collection = 0; collection < 5; collection++) tenuring.learn({kGiB}, true);
  EXPECT_EQ(tenuring.promotion_age(), 0U);
}

}  // namespace
}  // namespace dewar::gc
