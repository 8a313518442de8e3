// The slow half of the checks for stack overflow.
#pragma once

#include "base/result.h"
#include "runtime/stack/execution_state.h"

namespace dewar {

// Throws StackOverflowError if generated code left either stack beyond its limit, the side stack reaching to
// `side_stack_end`. A method marked @ReservedStackAccess may go a little further, so that it can finish with a lock.
Result<void> check_stack_room(Thread& thread, const Slot* side_stack_end);

}  // namespace dewar
