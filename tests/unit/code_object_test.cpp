#include "runtime/code/code_object.h"

#include <gtest/gtest.h>

#include <cstring>

#include "runtime/code/frame_values.h"

namespace dewar {
namespace {

#define SECTION(name, element) 0,
constexpr u32 kSectionCount = std::initializer_list<int>{DEWAR_CODE_SECTIONS(SECTION)}.size();
#undef SECTION

// Section N has N + 1 elements, made of the byte N + 1, if bit N of `present` is set.
CodeSections sections_with(u32 present) {
  CodeSections sections{.header = {.frame_size = 24, .entry_bci = 7}};
  u32 number = 0;
  const auto fill = [&](auto& section) {
    section.resize((present >> number & 1) * (number + 1));
    std::ranges::fill(std::as_writable_bytes(std::span(section)), static_cast<std::byte>(++number));
  };
#define SECTION(name, element) fill(sections.name);
  DEWAR_CODE_SECTIONS(SECTION)
#undef SECTION
  return sections;
}

TEST(CodeObject, RoundTripsWithEveryCombinationOfEmptySections) {
  for (u32 present = 0; present < 1U << kSectionCount; ++present) {
    const CodeSections written = sections_with(present);
    const std::vector<u8> bytes = written.serialize();
    CodeObject read;
    ASSERT_TRUE(read.parse(bytes));
    EXPECT_EQ(read.header.entry_bci, 7);
#define SECTION(name, element) \
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(read.name), std::as_bytes(std::span(written.name)))) << #name;
    DEWAR_CODE_SECTIONS(SECTION)
#undef SECTION
  }
}

TEST(CodeObject, RefusesEveryTruncation) {
  const std::vector<u8> bytes = sections_with(~0U).serialize();
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(CodeObject().parse({bytes.data(), size})) << size;
}

TEST(FrameValues, SkipsNestedListsAndKeepsAllBits) {
  std::vector<u8> bytes;
  FrameValueWriter writer(bytes);
  writer.write({1, FrameValue::Where::Virtual, false, 0});
  writer.write({0, FrameValue::Where::CodeSlot, false, 3});
  writer.end_list();
  writer.end_list();
  writer.write({300, FrameValue::Where::Constant, true, ~u64{0}});

  FrameValueReader reader(bytes.data());
  reader.skip_list();
  FrameValue value{};
  ASSERT_TRUE(reader.read(value));
  EXPECT_EQ(std::tuple(value.position, value.is_wide, value.payload), std::tuple(300U, true, ~u64{0}));
}

}  // namespace
}  // namespace dewar
