// What the signal handler may ask about generated code. Nothing here takes a lock or allocates.
#pragma once

#include "base/types.h"

namespace dewar {

class Method;

// The fault table: where execution continues if the instruction at `pc` faults, or null if that is a crash.
// An unbacked page is mapped, but lies beyond the end of its file.
const u8* continuation_after_fault(const u8* pc, bool is_unbacked_page);

// The method whose compiled code contains `pc`, or null.
const Method* compiled_method_at(const u8* pc);

// Makes the current thread's stack walkable after a crash at `pc`, if that is in generated code.
void anchor_crashed_stack(const u8* pc, u8* sp);

}  // namespace dewar
