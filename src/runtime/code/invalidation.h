// Taking compiled code out of use.
#pragma once

#include "runtime/code/installed_code.h"

namespace dewar {

// No call enters the code again, and each of its frames continues in the interpreter when control returns to it.
void invalidate(Thread& thread, std::span<InstalledCode* const> codes);

// No call enters the code again; its frames carry on.
void retire(InstalledCode& code);

}  // namespace dewar
