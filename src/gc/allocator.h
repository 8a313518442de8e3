// Getting memory without collecting. Each function gives zeroed memory, or null if a collection is due first.
#pragma once

#include "gc/allocation_buffer.h"

namespace dewar::gc {

// How much one thread has been given, which sizes its next buffer.
struct AllocationHistory {
  u64 total_bytes = 0;
  u64 total_at_last_collection = 0;
};

// Right after a collection, an allocation may go past the size that eden is meant to have, up to the heap's maximum.
enum class Urgency : u8 { WithinBudget, UpToMaximum };

// May refill the buffer.
Ref<> allocate_young(AllocationBuffer& buffer, AllocationHistory& history, size_t size, Urgency urgency);
Ref<> allocate_old(size_t size, Urgency urgency);

// Every buffer must be retired before a collection.
void retire(AllocationBuffer& buffer, AllocationHistory& history);

inline u64 allocated_bytes(const AllocationBuffer& buffer, const AllocationHistory& history) {
  return history.total_bytes - ((buffer.end - buffer.top) << kReferenceShift);
}

}  // namespace dewar::gc
