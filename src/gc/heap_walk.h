// Looking at everything reachable, weakly too, without changing it. The world is stopped.
#pragma once

#include <functional>

#include "object/ref.h"

namespace dewar::gc {

// Calls `action` for each slot that is not null, before following it. The holder of a root is null.
void walk_references(const std::function<void(Ref<> holder, Ref<>& slot)>& action);

}  // namespace dewar::gc
