#include "classfile/names.h"

#include <gtest/gtest.h>

namespace dewar {
namespace {

using namespace std::literals;

TEST(Names, ModifiedUtf8) {
  for (const auto text : {""sv, "plain"sv, "\xc0\x80"sv, "\xc3\xa9"sv, "\xed\xa0\xbd\xed\xb8\x80"sv})
    EXPECT_TRUE(is_modified_utf8(text, false)) << text;
  for (const auto text : {"a\0b"sv, "\x80"sv, "\xc3"sv, "\xe2\x82"sv, "\xc3("sv, "\xf0\x9f\x98\x80"sv})
    EXPECT_FALSE(is_modified_utf8(text, true)) << text;
  for (const auto overlong : {"\xc1\x81"sv, "\xe0\x83\xa9"sv}) {
    EXPECT_TRUE(is_modified_utf8(overlong, true));
    EXPECT_FALSE(is_modified_utf8(overlong, false));
  }
}

TEST(Names, ClassNames) {
  for (const char* name : {"A", "a/b/C$1", "odd)name<>", "[I", "[[La/B;"}) EXPECT_TRUE(is_class_name(name)) << name;
  for (const char* name : {"", "/A", "a/", "a//B", "a.B", "LA;", "[", "[V", "[L;", "[LA", "[II"})
    EXPECT_FALSE(is_class_name(name)) << name;
  EXPECT_TRUE(is_class_name(std::string(kMaxArrayDimensions, '[') + "I"));
  EXPECT_FALSE(is_class_name(std::string(kMaxArrayDimensions + 1, '[') + "I"));
}

TEST(Names, MemberNames) {
  EXPECT_TRUE(is_field_name("<odd>"));
  EXPECT_FALSE(is_method_name("<odd>"));
  EXPECT_TRUE(is_method_name("<init>"));
  for (const char* name : {"", "a/b", "a;", "a[", "a.b"})
    EXPECT_FALSE(is_field_name(name) || is_method_name(name)) << name;
}

TEST(Names, MethodDescriptors) {
  for (const char* text : {"()V", "(IJ[D)[I", "(La)b;)La)b;"}) EXPECT_TRUE(is_method_descriptor(text)) << text;
  for (const char* text : {"", "(", "()", "(V)V", "()VV", "(I", "(L;)V", "I", "()[V"})
    EXPECT_FALSE(is_method_descriptor(text)) << text;
}

TEST(Names, Signature) {
  const Signature signature = signature_of("(J[JLJ)D;D)[D");
  EXPECT_EQ(signature.parameter_slots, 6U);
  EXPECT_EQ(signature.return_type, BasicType::Reference);
}

TEST(Names, SourceForms) {
  EXPECT_EQ(source_method_name("a.B", "m", "(I[[La/C;)V"), "void a.B.m(int, a.C[][])");
  EXPECT_EQ(source_method_name("", "m", "()Z"), "boolean m()");
}

}  // namespace
}  // namespace dewar
