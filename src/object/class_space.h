// Allocation in the class space (see address_space.h).
#pragma once

#include "object/class.h"

namespace dewar {

// A zeroed class with an empty dispatch table and room for that many virtual methods. Null if the space is full.
Class* allocate_class(size_t vtable_capacity);
void free_class(Class& type, size_t vtable_capacity);

// Profiles keep the ids of classes that have been unloaded, so such an id may mean nothing, or some other class.
void note_complete_class(const Class& type);
Class* complete_class_with_id(ClassId id);

}  // namespace dewar
