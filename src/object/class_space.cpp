#include "object/class_space.h"

#include <new>

namespace dewar {
namespace {

std::atomic<size_t> used_bytes = kClassAlignment;  // No class has the id 0.

// Shared by all classes until their first interface call. It has no room, so it is never written.
struct {
  DispatchTable table;
  DispatchTable::Entry only_entry;
} empty_dispatch;

}  // namespace

Class* allocate_class(size_t vtable_capacity) {
  const size_t size = align_up(sizeof(Class) + vtable_capacity * sizeof(Method*), kClassAlignment);
  const size_t offset = used_bytes.fetch_add(size, std::memory_order_relaxed);
  if (offset + size > kClassSpaceSize) return nullptr;
  auto* type = new (&class_with_id(offset)) Class();
  type->dispatch_table.store(&empty_dispatch.table, std::memory_order_relaxed);
  return type;
}

}  // namespace dewar
