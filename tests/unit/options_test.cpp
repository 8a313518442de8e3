#include "api/startup/options.h"

#include <gtest/gtest.h>

#include "api/startup/flag_table.h"

namespace dewar {
namespace {

TEST(Sizes, TakeASuffixInEitherCase) {
  EXPECT_EQ(parse_size("12"), 12U);
  EXPECT_EQ(parse_size("3k"), 3 * kKiB);
  EXPECT_EQ(parse_size("0x10M"), 16 * kMiB);
  EXPECT_EQ(parse_size("2T"), 2048 * kGiB);
}

TEST(Sizes, RefuseAnythingElse) {
  for (const char* text : {"", "k", "-1", "1kb", "1.5g", "1 ", "0x", "16777216t", "18446744073709551616"})
    EXPECT_EQ(parse_size(text), std::nullopt) << text;
}

TEST(Flags, KeepTheirValueWhenGivenABadOne) {
  flags::Integer value = 1;
  const Flag flag{.name = "Example", .variable = &value};
  EXPECT_TRUE(flag.set("-2k"));
  EXPECT_FALSE(flag.set("9223372036854775808"));
  EXPECT_EQ(flag.value_text(), "-2048");
}

TEST(OptionText, SplitsAtSpacesOutsideQuotes) {
  std::vector<std::string> words;
  EXPECT_TRUE(split_options("  -a\t-Db='c \"d\"'e \"\" ", words));
  EXPECT_EQ(words, (std::vector<std::string>{"-a", "-Db=c \"d\"e", ""}));
  EXPECT_FALSE(split_options("-Da='b", words));
}

}  // namespace
}  // namespace dewar
