// The heap as the rest of the VM sees it. Objects are made through runtime/allocation.h.
#pragma once

#include <string>

#include "object/ref.h"

namespace dewar {

// Reserves the address space, sized by the flags, and sets heap_base. On failure, returns what to tell the user.
[[nodiscard]] std::string create_heap();

// In bytes.
struct MemoryUsage {
  size_t initial;
  size_t used;
  size_t committed;
  size_t maximum;
};

// Takes a leaf lock.
MemoryUsage heap_usage();

// A pinned object stays where it is, and alive, though collections go on. Pins nest. The caller is managed.
void pin_object(Ref<> object);
void unpin_object(Ref<> object);

}  // namespace dewar
