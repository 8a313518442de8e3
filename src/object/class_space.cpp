#include "object/class_space.h"

#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace dewar {
namespace {

std::mutex mutex;
size_t used_bytes = kClassAlignment;                               // No class has the id 0.
[[clang::no_destroy]] std::multimap<size_t, ClassId> free_blocks;  // By size.
[[clang::no_destroy]] std::vector<bool> is_complete;

// Shared by all classes until their first interface call. It has no room, so it is never written.
struct {
  DispatchTable table;
  DispatchTable::Entry only_entry;
} empty_dispatch;

size_t size_for(size_t vtable_capacity) {
  return align_up(sizeof(Class) + vtable_capacity * sizeof(Method*), kClassAlignment);
}

ClassId take_block(size_t size) {
  const std::lock_guard lock(mutex);
  if (const auto block = free_blocks.find(size); block != free_blocks.end()) {
    const ClassId id = free_blocks.extract(block).mapped();
    std::memset(static_cast<void*>(&class_with_id(id)), 0, size);
    return id;
  }
  if (size > kClassSpaceSize - used_bytes) return 0;
  is_complete.resize((used_bytes + size) / kClassAlignment);
  return std::exchange(used_bytes, used_bytes + size);
}

}  // namespace

Class* allocate_class(size_t vtable_capacity) {
  const ClassId id = take_block(size_for(vtable_capacity));
  if (id == 0) return nullptr;
  auto* type = new (&class_with_id(id)) Class();
  type->dispatch_table.store(&empty_dispatch.table, std::memory_order_relaxed);
  return type;
}

void free_class(Class& type, size_t vtable_capacity) {
  const std::lock_guard lock(mutex);
  is_complete[type.id() / kClassAlignment] = false;
  free_blocks.emplace(size_for(vtable_capacity), type.id());
}

void note_complete_class(const Class& type) {
  const std::lock_guard lock(mutex);
  is_complete[type.id() / kClassAlignment] = true;
}

Class* complete_class_with_id(ClassId id) {
  const std::lock_guard lock(mutex);
  return is_complete[id / kClassAlignment] ? &class_with_id(id) : nullptr;
}

}  // namespace dewar
