// Taking compiled code out of use.
#pragma once

#include "runtime/code/installed_code.h"

namespace dewar {

// No call enters the code again, and each of its frames continues in the interpreter when control returns to it.
void invalidate(Thread& thread, std::span<InstalledCode* const> codes);

// How often that has happened. Parked frames are not marked until they are resumed, if it has since.
u32 invalidation_count();

// No call enters the code again; its frames carry on, and then it is freed.
void retire(InstalledCode& code);

}  // namespace dewar
