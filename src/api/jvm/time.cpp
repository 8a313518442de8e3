// The clocks of System and java.time.
#include "api/builtins.h"
#include "api/jni/handles.h"
#include "os/clock.h"

namespace dewar {
namespace {

i64 nano_time(Thread& /*thread*/) { return os::monotonic_nanos(); }

i64 current_time_millis(Thread& /*thread*/) { return os::wall_clock_millis(); }

const Builtins kSystem("java/lang/System",
                       {builtin<nano_time>("nanoTime"), builtin<current_time_millis>("currentTimeMillis")});

}  // namespace

JVM_EXPORT jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*system*/) { return os::monotonic_nanos(); }

JVM_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv* /*env*/, jclass /*system*/) { return os::wall_clock_millis(); }

// The time since `origin_seconds`, or -1 if that is 2^32 seconds away or more.
JVM_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv* /*env*/, jclass /*vm*/, jlong origin_seconds) {
  constexpr i64 kRange = i64{1} << 32;
  const i64 now = os::wall_clock_nanos();
  const i64 seconds = now / os::kNanosPerSecond;
  if (origin_seconds <= seconds - kRange || origin_seconds >= seconds + kRange) return -1;
  return (seconds - origin_seconds) * os::kNanosPerSecond + now % os::kNanosPerSecond;
}

}  // namespace dewar
