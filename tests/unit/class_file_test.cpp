#include "classfile/class_file.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "classfile/names.h"

namespace dewar {
namespace {

using Bytes = std::vector<u8>;

Bytes operator+(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Bytes words(std::initializer_list<size_t> values) {
  Bytes bytes;
  for (const size_t value : values) bytes = bytes + Bytes{static_cast<u8>(value >> 8), static_cast<u8>(value)};
  return bytes;
}

Bytes entry(Tag tag, const Bytes& contents) { return Bytes{static_cast<u8>(tag)} + contents; }

Bytes utf8(std::string_view text) { return entry(Tag::Utf8, words({text.size()}) + Bytes(text.begin(), text.end())); }

Bytes attribute(size_t name, const Bytes& contents) { return words({name, 0, contents.size()}) + contents; }

// class A { static long f = 7; static void f() { return; } }, with a bootstrap method and a line number.
Bytes sample() {
  const Bytes pool =
      utf8("A") + entry(Tag::Class, words({1})) + utf8("java/lang/Object") + entry(Tag::Class, words({3})) + utf8("f") +
      utf8("J") + utf8("()V") + entry(Tag::Long, words({0, 0, 0, 7})) +                            // 5 to 9
      utf8("ConstantValue") + utf8("Code") + utf8("LineNumberTable") + utf8("BootstrapMethods") +  // to 13
      entry(Tag::NameAndType, words({5, 7})) + entry(Tag::Methodref, words({2, 14})) +
      entry(Tag::MethodHandle, Bytes{6} + words({15})) + entry(Tag::InvokeDynamic, words({0, 14}));
  const Bytes field = words({AccessFlags::kStatic, 5, 6, 1}) + attribute(10, words({8}));
  const Bytes code = words({0, 0, 0, 1}) + Bytes{0xb1} + words({1, 0, 1, 0, 4, 1}) + attribute(12, words({1, 0, 42}));
  const Bytes method = words({AccessFlags::kStatic, 5, 7, 1}) + attribute(11, code);
  return words({0xcafe, 0xbabe, 0, kNewestVersion, 18}) + pool + words({0, 2, 4, 0, 1}) + field + words({1}) + method +
         words({1}) + attribute(13, words({1, 16, 1, 8}));
}

// Empty if the file is accepted.
std::string complaint_about(std::span<const u8> bytes) {
  const auto file = parse_class_file(bytes, "A");
  if (!file) return file.error().message;
  const auto checked = check_format(*file, "A");
  return checked ? "" : checked.error().message;
}

// What the rest of the VM takes for granted.
bool is_safe_to_follow(const ClassFile& file) {
  const ConstantTable constants = file.constants();
  const auto is_sound = [&](const MemberInfo& method) {
    if (!constants.has(method.descriptor, Tag::Utf8) || !is_method_descriptor(constants.utf8_at(method.descriptor)))
      return false;
    const CodeAttribute code(Attributes(method.attributes).find(constants, "Code"));
    return code.is_complete && !code.bytecode.empty() && code.handlers[0].handler_bci < code.bytecode.size();
  };
  return constants.has(file.this_class, Tag::Class) && is_class_name(constants.text_at(file.this_class)) &&
         constants.has(file.super_class, Tag::Class) && std::ranges::all_of(file.methods, is_sound);
}

TEST(ClassFile, ReadsTheSample) {
  const Bytes bytes = sample();
  ASSERT_EQ(complaint_about(bytes), "");
  const ClassFile file = *parse_class_file(bytes, "A");
  EXPECT_EQ(file.constants().text_at(file.super_class), "java/lang/Object");
  EXPECT_EQ(file.constants().bits64_at(8), 7U);
  EXPECT_EQ(file.constants().tag_at(9), Tag::Unusable);
  EXPECT_EQ(CodeAttribute(Attributes(file.methods[0].attributes).find(file.constants(), "Code")).handlers[0].catch_type,
            4);
}

TEST(ClassFile, EveryPrefixIsTruncated) {
  const Bytes bytes = sample();
  for (size_t length = 0; length < bytes.size(); ++length)
    EXPECT_EQ(complaint_about(Bytes(bytes.data(), bytes.data() + length)), "Truncated class file") << length;
}

TEST(ClassFile, EveryChangeOfOneByteIsRefusedOrSafe) {
  Bytes bytes = sample();
  size_t refused = 0;
  for (u8& byte : bytes) {
    const u8 original = byte;
    while (++byte != original) {
      if (!complaint_about(bytes).empty()) {
        ++refused;
      } else {
        ASSERT_TRUE(is_safe_to_follow(*parse_class_file(bytes, "A"))) << "at " << &byte - bytes.data();
      }
    }
  }
  EXPECT_GT(refused, bytes.size() * 128);
}

}  // namespace
}  // namespace dewar
