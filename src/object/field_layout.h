// Giving fields their offsets. Each class's references are adjacent, so that the collector scans a few runs; the other
// fields go from the largest to the smallest into the first gap that fits, the gaps of superclasses included.
#pragma once

#include "object/class.h"

namespace dewar {

// The room that a class's instances leave for the fields of a subclass.
struct FreeSpace {
  struct Gap {
    u32 start;
    u32 end;
  };

  std::span<const Gap> gaps;
  u32 end;  // Of the last field.
};

// Sets the instance fields' offsets, instance_size and reference_fields. `untraced` is a reference field to leave out
// of the last, or null.
void lay_out_instance_fields(Class& type, const Field* untraced);

// Sets the static fields' offsets, mirror_size and static_fields. `start` is the size of a bare java.lang.Class.
void lay_out_static_fields(Class& type, u32 start);

}  // namespace dewar
