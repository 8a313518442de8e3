// Primitive values as objects, with the conversions that reflection allows.
#pragma once

#include <optional>

#include "object/class.h"
#include "runtime/root.h"

namespace dewar {

// A new Integer, or the like. A reference is returned as it is, and void as null.
Result<Ref<>> box(Thread& thread, BasicType type, Slot value);

// The value in `object` as a `wanted`, if it is a box whose type widens to that primitive type.
std::optional<Slot> unbox(Ref<> object, BasicType wanted);

// An identity or widening primitive conversion (JLS 5.1.2), if there is one.
std::optional<Slot> widen(Slot value, BasicType from, BasicType to);

}  // namespace dewar
