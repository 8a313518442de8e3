// jdk.internal.perf.Perf. The counters are private to the process: there is no hsperfdata file for tools to map.
#include <algorithm>

#include "api/builtins.h"
#include "api/jni/environment.h"
#include "os/clock.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

// Counters are never freed.
Result<Ref<>> new_counter(Thread& thread, Handle<> name, std::span<const std::byte> initial, size_t size) {
  if (!name) return raise(thread, exception::NullPointer);
  auto* memory = static_cast<std::byte*>(allocate_metadata(*lib::Object, size));
  std::copy_n(initial.begin(), std::min(initial.size(), size), memory);
  return new_direct_buffer(thread, memory, static_cast<i64>(size));
}

Result<Ref<>> create_long(Thread& thread, Handle<> /*perf*/, Handle<> name, i32 /*variability*/, i32 /*units*/,
                          i64 value) {
  return new_counter(thread, name, std::as_bytes(std::span(&value, 1)), sizeof value);
}

Result<Ref<>> create_bytes(Thread& thread, Handle<> /*perf*/, Handle<> name, i32 /*variability*/, i32 /*units*/,
                           Handle<ByteArray> value, i32 max_length) {
  if (!value) return raise(thread, exception::NullPointer);
  if (max_length < 0) return raise(thread, exception::IllegalArgument);
  return new_counter(thread, name, std::as_bytes(value->elements()), max_length);
}

i64 ticks(Thread&) { return os::monotonic_nanos(); }
i64 ticks_per_second(Thread&) { return os::kNanosPerSecond; }

Result<void> refuse_attaching(Thread& thread) { return raise_unimplemented(thread, "Perf.attach"); }

const Builtins kPerf("jdk/internal/perf/Perf",
                     {no_registration(), builtin<create_long>("createLong"), builtin<create_bytes>("createByteArray"),
                      builtin<ticks>("highResCounter"), builtin<ticks_per_second>("highResFrequency"),
                      builtin<refuse_attaching>("attach0"), builtin<refuse_attaching>("detach")});

}  // namespace
}  // namespace dewar
