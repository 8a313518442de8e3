#include "gc/root_set.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "gc/blocks.h"
#include "gc/roots.h"

namespace dewar::gc {
namespace {

// Root sets look only at the kinds of blocks, so these objects need no heap. No test's heap reaches this far.
class RootSetTest : public testing::Test {
 protected:
  static constexpr BlockIndex kYoungBlock = kMaxBlocks - 1;
  static constexpr BlockIndex kOldBlock = kMaxBlocks - 2;

  static Ref<> object_in(BlockIndex block) { return Ref<>::from_bits(block << (kBlockShift - kReferenceShift)); }

  void SetUp() override { set_kind(kYoungBlock, BlockKind::Young); }
  void TearDown() override { set_kind(kYoungBlock, BlockKind::Free); }

  RootSet set_{RootSet::Strength::Weak};
};

TEST_F(RootSetTest, AYoungPassVisitsEachYoungSlotOnce) {
  std::mt19937 random(2);
  std::vector<Ref<>*> slots;
  for (int pass = 0; pass < 50; pass++) {
    for (int step = 0; step < 100; step++) {
      slots.push_back(set_.add(object_in(random() % 4 == 0 ? kYoungBlock : kOldBlock)));
      if (random() % 3 != 0) continue;
      std::swap(slots[random() % slots.size()], slots.back());
      set_.remove(slots.back());
      EXPECT_FALSE(set_.contains(slots.back()));
      slots.pop_back();
    }
    std::map<Ref<>*, int> expected;
    for (Ref<>* slot : slots) {
      EXPECT_TRUE(set_.contains(slot));
      if (dewar::is_young(*slot)) expected[slot] = 1;
    }
    std::map<Ref<>*, int> visits;
    VisitorOf promote_some([&](Ref<>& slot) {
      if (slot == object_in(kYoungBlock)) visits[&slot]++;
      if (slot == object_in(kYoungBlock) && random() % 2 == 0) slot = object_in(kOldBlock);
    });
    visit_weak_roots(promote_some, true);
    EXPECT_EQ(visits, expected);
  }
}

TEST_F(RootSetTest, AYoungPassSkipsOldSlots) {
  for (int count = 0; count < 1000; count++) set_.add(object_in(kOldBlock));
  int visits = 0;
  VisitorOf count([&](Ref<>& slot) { visits += slot == object_in(kOldBlock) ? 1 : 0; });
  visit_weak_roots(count, true);
  EXPECT_EQ(visits, 0);
  visit_weak_roots(count, false);
  EXPECT_EQ(visits, 1000);
}

}  // namespace
}  // namespace dewar::gc
