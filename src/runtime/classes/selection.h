// What selection shares with the resolution of invokespecial. The rest is declared in resolution.h.
#pragma once

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

[[gnu::cold]] Thrown raise_conflicting_defaults(Thread& thread, std::span<Method* const> methods);

}  // namespace dewar
