#include "gc/sizing.h"

#include <gtest/gtest.h>

#include <random>

namespace dewar::gc {
namespace {

// A program whose collections take a given share of its time.
struct Program {
  Pause next_pause(double share) {
    constexpr i64 kCycle = 10'000'000;
    now += kCycle;
    return {now - static_cast<i64>(share * kCycle), now};
  }
  void collect_young(int times, double share, size_t occupied) {
    while (times-- > 0) sizing.after_young_collection(next_pause(share), occupied);
  }

  Sizing sizing;
  i64 now = 0;
};

TEST(Sizing, EdenGrowsOnlyWhileCollectionsAreCostly) {
  Program program{Sizing(0, 8 * kGiB, 0)};
  const size_t first = program.sizing.eden();
  program.collect_young(50, 0.001, 10 * kMiB);
  EXPECT_EQ(program.sizing.eden(), first);
  program.collect_young(50, 0.5, 10 * kMiB);
  EXPECT_GE(program.sizing.eden(), 4 * first);
  program.collect_young(100, 0.0001, 10 * kMiB);
  EXPECT_EQ(program.sizing.eden(), first);
}

TEST(Sizing, CapacityFollowsLiveDataNotTheMaximum) {
  Program program{Sizing(0, 30 * kGiB, 0)};
  program.collect_young(100, 0.9, 20 * kMiB);
  program.sizing.after_full_collection(program.next_pause(0.9), 20 * kMiB);
  EXPECT_LT(program.sizing.capacity(), 256 * kMiB);
}

TEST(Sizing, OnlyALongRunEarnsALargeEden) {
  Program program{Sizing(0, 8 * kGiB, 0)};
  program.collect_young(20, 0.2, 0);
  const size_t early = program.sizing.eden();
  program.collect_young(500, 0.2, 0);
  EXPECT_GT(program.sizing.eden(), 2 * early);
}

TEST(Sizing, ObeysTheUsersSizes) {
  Program program{Sizing(600 * kMiB, kGiB, 100 * kMiB)};
  program.collect_young(20, 0.0001, kMiB);
  program.sizing.after_full_collection(program.next_pause(0.01), kMiB);
  EXPECT_EQ(program.sizing.eden() + program.sizing.survivor_limit(), 100 * kMiB);
  EXPECT_GE(program.sizing.capacity(), 600 * kMiB);
}

TEST(Sizing, AlwaysLeavesRoomForEverythingInEdenToSurvive) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; round++) {
    const size_t maximum = 2 * kMiB << random() % 14;
    Program program{Sizing(random() % maximum, maximum, round % 2 * random() % (2 * maximum))};
    for (int step = 0; step < 50; step++) {
      const size_t occupied = random() % maximum;
      const Pause pause = program.next_pause(static_cast<double>(random() % 100) / 100);
      (program.sizing.*(step % 5 == 0 ? &Sizing::after_full_collection : &Sizing::after_young_collection))(pause,
                                                                                                           occupied);
      EXPECT_LE(occupied + 2 * program.sizing.eden(), maximum);
      EXPECT_LE(program.sizing.capacity(), maximum);
    }
  }
}

TEST(Sizing, ThrashingNeedsBothNoRoomAndNoTime) {
  const auto thrashes = [](double share, size_t occupied) {
    Program program{Sizing(0, 1000 * kMiB, 0)};
    for (int count = 0; count < 10; count++) program.sizing.after_full_collection(program.next_pause(share), occupied);
    return program.sizing.is_thrashing();
  };
  EXPECT_TRUE(thrashes(0.999, 999 * kMiB));
  EXPECT_FALSE(thrashes(0.5, 999 * kMiB));
  EXPECT_FALSE(thrashes(0.999, 900 * kMiB));
}

}  // namespace
}  // namespace dewar::gc
