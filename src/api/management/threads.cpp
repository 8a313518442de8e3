// What threads have consumed.
#include "api/management/interface.h"
#include "api/management/thread_lookup.h"
#include "os/thread.h"

namespace dewar::management {
namespace {

constexpr i64 kNoSuchThread = -1;

auto cpu_meter(bool with_system_time) {
  return [=](const Thread& thread) {
    return thread.os_id != 0 ? os::thread_cpu_nanos(thread.os_id, !with_system_time) : 0;
  };
}

i64 allocation_meter(const Thread& thread) {
  return static_cast<i64>(gc::allocated_bytes(thread.allocation_buffer, thread.allocation_history));
}

// At a safepoint.
template <typename Meter>
void measure(std::span<const i64> ids, std::span<i64> results, Meter meter) {
  const std::map<i64, Thread*> threads = threads_by_id();
  for (size_t index = 0; index < std::min(ids.size(), results.size()); index++) {
    const auto found = threads.find(ids[index]);
    results[index] = found != threads.end() ? meter(*found->second) : kNoSuchThread;
  }
}

template <typename Meter>
jlong measure_one(JNIEnv* env, i64 id, Meter meter) {
  return in_vm<jlong>(env, [&](Thread& thread) {
    if (id == 0 || id == thread.lock_owner_id) return meter(thread);
    i64 result = 0;
    at_safepoint(thread, [&] { measure({&id, 1}, {&result, 1}, meter); });
    return result;
  });
}

template <typename Meter>
void measure_each(JNIEnv* env, jlongArray ids, jlongArray results, Meter meter) {
  in_vm(env, [&](Thread& thread) {
    at_safepoint(thread, [&] {
      measure(handle_of<LongArray>(ids)->elements(), handle_of<LongArray>(results)->elements(), meter);
    });
  });
}

}  // namespace

jlong thread_cpu_nanos(JNIEnv* env, jlong id, jboolean with_system_time) {
  return measure_one(env, id, cpu_meter(with_system_time));
}

void threads_cpu_nanos(JNIEnv* env, jlongArray ids, jlongArray times, jboolean with_system_time) {
  measure_each(env, ids, times, cpu_meter(with_system_time));
}

jlong thread_allocated_bytes(JNIEnv* env, jlong id) { return measure_one(env, id, allocation_meter); }

void threads_allocated_bytes(JNIEnv* env, jlongArray ids, jlongArray sizes) {
  measure_each(env, ids, sizes, allocation_meter);
}

jlong total_allocated_bytes(JNIEnv* env) {
  return in_vm<jlong>(env, [](Thread& thread) {
    u64 total = 0;
    at_safepoint(thread, [&] {
      total = thread_counts().bytes_allocated_by_ended;
      for_each_thread([&](const Thread& other) { total += other.carrier_thread ? allocation_meter(other) : 0; });
    });
    return total;
  });
}

void reset_delay_times(Thread& thread) {
  at_safepoint(thread, [] { for_each_thread([](Thread& other) { other.blocked.nanos = other.waited.nanos = 0; }); });
}

}  // namespace dewar::management
