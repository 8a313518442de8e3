// Strings. Most are stored as Latin-1, which native code never sees, so all these functions copy.
#include "runtime/strings.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "api/jni/environment.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// With the terminator.
template <typename Native, typename Text>
Result<const Native*> native_copy(Thread& thread, const Text& text, jboolean* is_copy) {
  const size_t size = (text.size() + 1) * sizeof(Native);
  void* copy = std::malloc(size);
  if (copy == nullptr) return raise_out_of_memory(thread, "no native memory for a copy of a string");
  report_copy(is_copy, true);
  return static_cast<const Native*>(std::memcpy(copy, text.c_str(), size));
}

Result<std::u16string> region_of(Thread& thread, jstring string, jsize start, jsize length) {
  if (start < 0 || length < 0 || start > string_length(to_managed(string)) - length)
    return raise(thread, exception::StringIndexOutOfBounds);
  return to_utf16(to_managed(string), start, length);
}

jstring new_string_utf16(JNIEnv* env, const jchar* units, jsize length) {
  const std::u16string_view text(reinterpret_cast<const char16_t*>(units), length);
  return in_vm<jstring>(env, [&](Thread& thread) { return new_string(thread, text); });
}

jstring new_string_utf8(JNIEnv* env, const char* text) {
  if (text == nullptr) return nullptr;
  return in_vm<jstring>(env, [&](Thread& thread) { return new_string(thread, text); });
}

jsize get_length(JNIEnv* env, jstring string) {
  return in_vm<jsize>(env, [&](Thread&) { return string_length(to_managed(string)); });
}

jlong get_utf8_length_as_long(JNIEnv* env, jstring string) {
  return in_vm<jlong>(env, [&](Thread&) { return to_utf8(to_managed(string)).size(); });
}

jsize get_utf8_length(JNIEnv* env, jstring string) {
  return static_cast<jsize>(std::min<jlong>(get_utf8_length_as_long(env, string), INT32_MAX - 1));
}

const jchar* get_chars(JNIEnv* env, jstring string, jboolean* is_copy) {
  return in_vm<const jchar*>(
      env, [&](Thread& thread) { return native_copy<jchar>(thread, to_utf16(to_managed(string)), is_copy); });
}

const char* get_utf8_chars(JNIEnv* env, jstring string, jboolean* is_copy) {
  return in_vm<const char*>(
      env, [&](Thread& thread) { return native_copy<char>(thread, to_utf8(to_managed(string)), is_copy); });
}

template <typename Native>
void release_chars(JNIEnv*, jstring, const Native* copy) {
  std::free(const_cast<Native*>(copy));
}

void get_region(JNIEnv* env, jstring string, jsize start, jsize length, jchar* destination) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    std::ranges::copy(TRY(region_of(thread, string, start, length)), destination);
    return {};
  });
}

// The specification does not promise a terminator, but the JDK's libraries rely on HotSpot's.
void get_utf8_region(JNIEnv* env, jstring string, jsize start, jsize length, char* destination) {
  in_vm(env, [&](Thread& thread) -> Result<void> {
    const std::string text = encode_utf8(TRY(region_of(thread, string, start, length)));
    if (destination != nullptr) std::memcpy(destination, text.c_str(), text.size() + 1);
    return {};
  });
}

}  // namespace

void add_string_functions(JNINativeInterface_& table) {
  table.NewString = new_string_utf16;
  table.NewStringUTF = new_string_utf8;
  table.GetStringLength = get_length;
  table.GetStringUTFLength = get_utf8_length;
  table.GetStringUTFLengthAsLong = get_utf8_length_as_long;
  table.GetStringChars = get_chars;
  table.GetStringCritical = get_chars;
  table.GetStringUTFChars = get_utf8_chars;
  table.ReleaseStringChars = release_chars;
  table.ReleaseStringCritical = release_chars;
  table.ReleaseStringUTFChars = release_chars;
  table.GetStringRegion = get_region;
  table.GetStringUTFRegion = get_utf8_region;
}

}  // namespace dewar
