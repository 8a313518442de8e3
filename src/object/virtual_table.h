// Virtual tables. A slot stands for one method and all that override it (JVMS 5.4.5). Only methods declared in classes
// have slots: those of interfaces are selected through the dispatch table.
#pragma once

#include "object/class.h"

namespace dewar {

// Whether a method of the same name and descriptor in `subclass` directly overrides `method`.
bool can_override(const Class& subclass, const Method& method);

// Whether a method that overrides nothing needs a slot.
bool needs_vtable_slot(AccessFlags holder, AccessFlags method, std::string_view method_name);

// Fills the table of a class that has its superclass and methods, and sets their vtable_index.
void build_vtable(Class& type);

}  // namespace dewar
