// Natives of numbers and strings that are too small and too frequent to go through JNI.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "runtime/strings.h"

namespace dewar {
namespace {

template <typename From, typename To>
To same_bits(Thread&, From value) {
  return std::bit_cast<To>(value);
}

Ref<> intern(Thread&, Handle<> string) { return intern_string(string.get()); }

const Builtins kFloat("java/lang/Float", {builtin<same_bits<float, i32>>("floatToRawIntBits"),
                                          builtin<same_bits<i32, float>>("intBitsToFloat")});
const Builtins kDouble("java/lang/Double", {builtin<same_bits<double, i64>>("doubleToRawLongBits"),
                                            builtin<same_bits<i64, double>>("longBitsToDouble")});
const Builtins kString("java/lang/String", {builtin<intern>("intern")});

}  // namespace

JVM_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
  if (string == nullptr) return nullptr;
  return in_vm<jstring>(env, [&](Thread& thread) { return intern(thread, handle_of(string)); });
}

}  // namespace dewar
