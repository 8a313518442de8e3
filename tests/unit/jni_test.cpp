#include <gtest/gtest.h>

#include "api/jni/local_references.h"
#include "api/jni/native_methods.h"

namespace dewar {
namespace {

Ref<> object(u32 number) { return Ref<>::from_bits(number); }

TEST(JniNames, EscapeWhatCCannotSpell) {
  EXPECT_EQ(short_jni_name("p/A$B", "f_g"), "Java_p_A_00024B_f_1g");
  EXPECT_EQ(jni_name_suffix("(I[Ljava/lang/String;)V"), "__I_3Ljava_lang_String_2");
  EXPECT_EQ(jni_name_suffix("()I"), "__");
}

TEST(JniNames, RefuseDigitsThatWouldReadAsEscapes) {
  EXPECT_EQ(short_jni_name("p/1A", "f"), "");
  EXPECT_EQ(short_jni_name("A", "3f"), "");
  EXPECT_EQ(short_jni_name("p/4A", "_1"), "Java_p_4A__11");
}

TEST(LocalReferences, KeepTheirAddressesAsTheStackGrows) {
  LocalReferences locals;
  std::vector<Ref<>*> slots;
  for (u32 number = 1; number <= 5000; ++number) slots.push_back(locals.add(object(number)));
  for (u32 number = 1; number <= 5000; ++number) ASSERT_EQ(slots[number - 1]->bits(), number);
}

TEST(LocalReferences, ReuseDeletedSlotsDespiteNestedCalls) {
  LocalReferences locals;
  const Ref<>* kept = locals.add(object(1));
  Ref<>* previous = locals.add(object(2));
  for (u32 number = 3; number < 100'000; ++number) {
    *std::exchange(previous, locals.add(object(number))) = nullptr;
    locals.push_frame();
    locals.add(object(number));
    locals.pop_frames(0);
    ASSERT_EQ(previous->bits(), number);
  }
  EXPECT_EQ(kept->bits(), 1U);
  EXPECT_LT(locals.slot_count(), 200U);
}

TEST(LocalReferences, EndWithTheirFrame) {
  LocalReferences locals;
  const Ref<>* outer = locals.add(object(1));
  locals.push_frame();
  locals.push_frame();
  const Ref<>* inner = locals.add(object(2));
  locals.pop_frames(0);
  EXPECT_TRUE(locals.contains(outer));
  EXPECT_FALSE(locals.contains(inner));
}

}  // namespace
}  // namespace dewar
