#include "runtime/strings.h"

#include <gtest/gtest.h>

#include <random>

namespace dewar {
namespace {

using namespace std::string_view_literals;

TEST(ModifiedUtf8, EncodesNulAndSurrogatesAsTheClassFileDoes) {
  EXPECT_EQ(encode_utf8(u"a\0é€"sv), "a\xc0\x80\xc3\xa9\xe2\x82\xac");
  EXPECT_EQ(encode_utf8(u"\U0001f600"), "\xed\xa0\xbd\xed\xb8\x80");
}

TEST(ModifiedUtf8, DecodesStandardSupplementaryCharacters) {
  EXPECT_EQ(decode_utf8("\xf0\x9f\x98\x80"), u"\U0001f600");
}

TEST(ModifiedUtf8, TakesMalformedBytesForThemselves) {
  EXPECT_EQ(decode_utf8("\x80z\xe2\x82"), u"\x80z\xe2\x82");
  EXPECT_EQ(decode_utf8("\xc3z\xff"), u"\xc3z\xff");
}

TEST(ModifiedUtf8, RoundTripsAnyText) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::u16string text(random() % 20, 0);
    for (char16_t& unit : text) unit = static_cast<char16_t>(random() >> (16 + random() % 16));
    const std::string encoded = encode_utf8(text);
    ASSERT_FALSE(encoded.contains('\0'));
    ASSERT_EQ(decode_utf8(encoded), text);
  }
}

}  // namespace
}  // namespace dewar
