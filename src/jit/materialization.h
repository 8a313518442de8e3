// Makes the objects that compiled code did without, for the interpreter frames that replace it.
#pragma once

#include "base/result.h"
#include "runtime/code/frame_values.h"
#include "runtime/stack/machine_frames.h"

namespace dewar::jit {

// Reads the values of one compiled frame.
class FrameValues {
 public:
  explicit FrameValues(const StackWalker& frame) : frame_(frame) {}

  // Allocates the frame's virtual objects. This is the only step that may let objects move.
  Result<void> allocate_objects(Thread& thread);

  // Of a value that `reader` has just read. A virtual object's description follows it there.
  Slot value_of(const FrameValue& value, FrameValueReader& reader);

 private:
  struct Object {
    u64 number;
    ClassId type;
    i32 length;
    Ref<> reference;
  };

  void find_objects(FrameValueReader& reader);

  const StackWalker& frame_;
  std::vector<Object> objects_;
};

}  // namespace dewar::jit
