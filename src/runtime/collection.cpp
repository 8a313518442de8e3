#include "runtime/collection.h"

#include "base/address.h"
#include "base/flags.h"
#include "gc/collector.h"
#include "gc/references.h"
#include "gc/stress.h"
#include "runtime/allocation.h"
#include "runtime/exceptions.h"
#include "runtime/threads/monitor_table.h"
#include "runtime/threads/safepoint.h"

namespace dewar {
namespace {

using gc::Collection;
using gc::Urgency;

constexpr const char* kAllocationFailure = "Allocation Failure";
constexpr u32 kStressCollectionsPerFull = 32;

// Threads that run out of memory together queue here, and all but the first find that there is some again.
[[clang::no_destroy]] std::mutex shortage_lock;

Signal references_pending;
Signal collection_ended;

bool is_stress_allowed = false;
std::atomic<i64> bytes_until_stress = 0;
u32 stress_collections = 0;

// At a safepoint.
void run_collection(Collection collection, const char* cause) {
  for_each_thread([](Thread& thread) { gc::retire(thread.allocation_buffer, thread.allocation_history); });
  deflate_idle_monitors();
  gc::collect(collection, cause);
  reindex_monitors();
}

template <typename Operation>
void stop_and_collect(Thread& thread, Operation operation) {
  at_safepoint(thread, operation);
  if (has_pending_references()) references_pending.raise();
  collection_ended.raise();
}

Ref<> try_allocate(Thread& thread, size_t size, Placement placement, Urgency urgency) {
  if (placement == Placement::Old) return gc::allocate_old(size, urgency);
  return gc::allocate_young(thread.allocation_buffer, thread.allocation_history, size, urgency);
}

// Tries ever more thorough collections. It allocates before the world resumes, so no other thread can take the room.
Ref<> collect_and_allocate(Thread& thread, size_t size, Placement placement) {
  const auto attempt = [&](Collection collection) {
    run_collection(collection, kAllocationFailure);
    if (collection == Collection::LastResort && gc::take_thrashing_verdict()) return Ref<>();
    return try_allocate(thread, size, placement, Urgency::UpToMaximum);
  };
  const Collection due = gc::due_collection();
  Ref<> memory = attempt(due);
  if (!memory && due == Collection::Young) memory = attempt(Collection::Full);
  if (!memory && due != Collection::LastResort) memory = attempt(Collection::LastResort);
  return memory;
}

// Whether an allocation comes by a new path through the VM's own code, where a Ref may have been left unrooted. The
// caller and the depth of the machine stack stand in for the path, which would be too slow to unwind.
bool is_new_path(const Thread& thread, const void* caller) {
  static std::atomic<bool> seen[1 << 15];
  const u64 depth = bits_of_pointer(__builtin_frame_address(0)) - thread.execution.native_stack_limit;
  return !seen[(bits_of_pointer(caller) << 20 ^ depth) * u64{0x9e3779b97f4a7c15} >> 49].exchange(true);
}

void stress(Thread& thread, size_t size, const void* caller) {
  if (!is_stress_allowed) return;
  bytes_until_stress -= static_cast<i64>(std::max(size, gc::stress_buffer_size()));
  if (bytes_until_stress > 0 && !(gc::stress_buffer_size() == 0 && is_new_path(thread, caller))) return;
  stop_and_collect(thread, [] {
    // The intervals vary, so that collections do not fall in step with a loop.
    const u32 scatter = ++stress_collections * 0x9e3779b9U >> 22;
    bytes_until_stress = flags::StressGC * (512 + scatter);
    const bool is_full = stress_collections % kStressCollectionsPerFull == 0;
    run_collection(is_full ? Collection::Full : gc::due_collection(), "Stress");
  });
}

}  // namespace

Result<Ref<>> allocate_slowly(Thread& thread, size_t size, Placement placement) {
  if (flags::StressGC > 0) [[unlikely]]
    stress(thread, size, __builtin_return_address(0));
  refill_out_of_memory_pool(thread);
  Ref<> memory = try_allocate(thread, size, placement, Urgency::WithinBudget);
  if (!memory) [[unlikely]] {
    const BlockingLock guard(thread, shortage_lock);
    memory = try_allocate(thread, size, placement, Urgency::WithinBudget);
    if (!memory) stop_and_collect(thread, [&] { memory = collect_and_allocate(thread, size, placement); });
  }
  if (!memory) return raise_out_of_memory(thread, kHeapExhausted);
  return memory;
}

void collect_fully(Thread& thread, const char* cause) {
  stop_and_collect(thread, [&] { run_collection(Collection::Full, cause); });
}

void collect_clearing_soft_references(Thread& thread, const char* cause) {
  stop_and_collect(thread, [&] { run_collection(Collection::LastResort, cause); });
}

void wait_for_collection(Thread& thread, os::Deadline deadline) {
  const SafeRegion safe(thread);
  collection_ended.wait(deadline);
}

void end_wait_for_collection() { collection_ended.raise(); }

void allow_stress_collections() { is_stress_allowed = true; }

bool has_pending_references() { return static_cast<bool>(gc::pending_references); }

Ref<> take_pending_references() { return std::exchange(gc::pending_references, nullptr); }

void wait_for_pending_references(Thread& thread) {
  while (!has_pending_references()) {
    const SafeRegion safe(thread);
    references_pending.wait();
  }
}

}  // namespace dewar
