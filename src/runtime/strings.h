// java.lang.String from C++. Text here is modified UTF-8, as in class files and JNI.
#pragma once

#include <string>

#include "classfile/symbol.h"
#include "runtime/root.h"

namespace dewar {

Result<Ref<>> new_string(Thread& thread, std::string_view text);
Result<Ref<>> new_string(Thread& thread, std::u16string_view text);

// The table of interned strings holds them weakly.
Result<Ref<>> intern_string(Thread& thread, std::string_view text);
Ref<> intern_string(Ref<> string);

i32 string_length(Ref<> string);
std::string to_utf8(Ref<> string);
std::u16string to_utf16(Ref<> string);
// The range is within the string.
std::u16string to_utf16(Ref<> string, i32 start, i32 length);

std::string encode_utf8(std::u16string_view text);
// Also accepts standard UTF-8's four-byte form. A byte that fits no sequence stands for itself.
std::u16string decode_utf8(std::string_view text);

}  // namespace dewar
