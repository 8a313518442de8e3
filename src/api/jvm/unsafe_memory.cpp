// The part of jdk.internal.misc.Unsafe that reads and writes memory. A place is an object and an offset into it, or
// null and an address.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "api/builtins.h"
#include "object/object.h"
#include "runtime/guarded_access.h"

namespace dewar {
namespace {

template <typename T = u8>
T* address_of(Handle<> base, i64 offset) {
  return base ? base->address_at<T>(offset) : pointer_from_bits<T>(offset);
}

template <typename T>
using Argument = std::conditional_t<kIsRef<T>, Handle<>, T>;

Ref<> value_of(Handle<> argument) { return argument.get(); }
template <typename T>
T value_of(T argument) {
  return argument;
}

// A boolean is stored as a byte, which Unsafe can give any value.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, u8, T>;

template <typename T>
void after_store(Handle<> base, i64 offset) {
  if constexpr (kIsRef<T>) {
    if (base) note_reference_store(address_of(base, offset));
  }
}

// Plain accesses may be unaligned.
template <typename T>
T get(Thread&, Handle<> /*unsafe*/, Handle<> base, i64 offset) {
  Stored<T> value;
  std::memcpy(&value, address_of(base, offset), sizeof value);
  return value;
}

template <typename T>
void put(Thread&, Handle<> /*unsafe*/, Handle<> base, i64 offset, Argument<T> argument) {
  const Stored<T> value = value_of(argument);
  std::memcpy(address_of(base, offset), &value, sizeof value);
  after_store<T>(base, offset);
}

template <typename T>
std::atomic_ref<Stored<T>> atomic_at(Handle<> base, i64 offset) {
  return std::atomic_ref(*address_of<Stored<T>>(base, offset));
}

template <typename T>
T get_volatile(Thread&, Handle<> /*unsafe*/, Handle<> base, i64 offset) {
  return atomic_at<T>(base, offset).load();
}

template <typename T>
void put_volatile(Thread&, Handle<> /*unsafe*/, Handle<> base, i64 offset, Argument<T> value) {
  atomic_at<T>(base, offset).store(value_of(value));
  after_store<T>(base, offset);
}

template <typename T>
T compare_and_exchange(Thread&, Handle<> /*unsafe*/, Handle<> base, i64 offset, Argument<T> expected,
                       Argument<T> desired) {
  T witness = value_of(expected);
  if (atomic_at<T>(base, offset).compare_exchange_strong(witness, value_of(desired))) after_store<T>(base, offset);
  return witness;
}

template <typename T>
bool compare_and_set(Thread& thread, Handle<> unsafe, Handle<> base, i64 offset, Argument<T> expected,
                     Argument<T> desired) {
  return compare_and_exchange<T>(thread, unsafe, base, offset, expected, desired) == value_of(expected);
}

void full_fence(Thread&, Handle<> /*unsafe*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

// The library has checked the arguments of the rest, and throws OutOfMemoryError for an address of 0.
i64 allocate(Thread&, Handle<> /*unsafe*/, i64 size) { return static_cast<i64>(bits_of_pointer(std::malloc(size))); }

i64 reallocate(Thread&, Handle<> /*unsafe*/, i64 address, i64 size) {
  return static_cast<i64>(bits_of_pointer(std::realloc(pointer_from_bits(address), size)));
}

void deallocate(Thread&, Handle<> /*unsafe*/, i64 address) { std::free(pointer_from_bits(address)); }

void fill(Thread&, Handle<> /*unsafe*/, Handle<> base, i64 offset, i64 size, i8 value) {
  std::memset(address_of(base, offset), static_cast<u8>(value), size);
}

void copy(Thread&, Handle<> /*unsafe*/, Handle<> source, i64 source_offset, Handle<> target, i64 target_offset,
          i64 size) {
  std::memmove(address_of(target, target_offset), address_of(source, source_offset), size);
}

template <typename Element>
void swap_bytes(std::span<u8> memory) {
  for (size_t offset = 0; offset < memory.size(); offset += sizeof(Element)) {
    Element element;
    std::memcpy(&element, &memory[offset], sizeof element);
    element = std::byteswap(element);
    std::memcpy(&memory[offset], &element, sizeof element);
  }
}

void copy_swapping(Thread& thread, Handle<> unsafe, Handle<> source, i64 source_offset, Handle<> target,
                   i64 target_offset, i64 size, i64 element_size) {
  copy(thread, unsafe, source, source_offset, target, target_offset, size);
  const std::span<u8> copied(address_of(target, target_offset), size);
  switch (element_size) {
    case sizeof(u16): return swap_bytes<u16>(copied);
    case sizeof(u32): return swap_bytes<u32>(copied);
    default: return swap_bytes<u64>(copied);
  }
}

template <auto Function>
Builtin guarded(const char* name) {
  return {name, nullptr, [](Thread& thread, Slot* arguments) -> Result<Slot> {
            Slot result;
            TRY(guarded_access(thread, [&] { result = builtin_detail::apply(Function, thread, arguments).value(); }));
            return result;
          }};
}

#define ACCESSES(Name, T)                                                                                    \
  guarded<get<T>>("get" Name), guarded<put<T>>("put" Name), guarded<get_volatile<T>>("get" Name "Volatile"), \
      guarded<put_volatile<T>>("put" Name "Volatile")
#define EXCHANGES(Name, T) \
  guarded<compare_and_set<T>>("compareAndSet" Name), guarded<compare_and_exchange<T>>("compareAndExchange" Name)

const Builtins kUnsafe("jdk/internal/misc/Unsafe", {
                                                       ACCESSES("Reference", Ref<>),
                                                       EXCHANGES("Reference", Ref<>),
                                                       ACCESSES("Int", i32),
                                                       EXCHANGES("Int", i32),
                                                       ACCESSES("Long", i64),
                                                       EXCHANGES("Long", i64),
                                                       ACCESSES("Boolean", bool),
                                                       ACCESSES("Byte", i8),
                                                       ACCESSES("Char", u16),
                                                       ACCESSES("Short", i16),
                                                       ACCESSES("Float", float),
                                                       ACCESSES("Double", double),
                                                       builtin<full_fence>("fullFence"),
                                                       builtin<allocate>("allocateMemory0"),
                                                       builtin<reallocate>("reallocateMemory0"),
                                                       builtin<deallocate>("freeMemory0"),
                                                       guarded<fill>("setMemory0"),
                                                       guarded<copy>("copyMemory0"),
                                                       guarded<copy_swapping>("copySwapMemory0"),
                                                   });

#undef ACCESSES
#undef EXCHANGES

}  // namespace
}  // namespace dewar
