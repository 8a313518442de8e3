// How much memory to use before collecting. The heap follows the live data and the time that collections take, not the
// machine: both generations start small, and each grows only while collecting it is a noticeable share of the run.
//
// This is arithmetic alone. Sizes are in bytes, and times are in nanoseconds since the heap was made.
#pragma once

#include "base/types.h"

namespace dewar::gc {

struct Pause {
  i64 start;
  i64 end;
};

class Sizing {
 public:
  Sizing() = default;
  // `fixed_young` is 0 unless the user chose one.
  Sizing(size_t initial, size_t maximum, size_t fixed_young);

  // `occupied` is the memory that the collection left in use.
  void after_young_collection(Pause pause, size_t occupied);
  void after_full_collection(Pause pause, size_t occupied);

  size_t initial() const { return initial_; }
  size_t maximum() const { return maximum_; }
  // How much may be allocated before the next collection.
  size_t eden() const { return eden_; }
  // Survivors beyond this are promoted, whatever their age.
  size_t survivor_limit() const { return eden_ / 4; }
  // When more than this has survived, the next collection is a full one.
  size_t old_limit() const { return old_limit_; }
  // The memory that the heap means to keep.
  size_t capacity() const;
  // Whether several full collections in a row have left almost no room and no time for the program.
  bool is_thrashing() const;
  void forgive_thrashing() { futile_collections_ = 0; }

 private:
  size_t largest_eden(size_t occupied) const;
  size_t room_beyond(size_t occupied) const;
  void fit_eden(size_t occupied);
  void set_old_limit(size_t occupied, size_t headroom);

  size_t initial_ = 0;
  size_t maximum_ = 0;
  bool is_young_fixed_ = false;
  size_t wanted_eden_ = 0;
  size_t eden_ = 0;
  size_t old_limit_ = 0;
  double young_share_ = 0;  // Of recent time, spent in young collections.
  i64 young_nanos_ = 0;
  i64 last_end_ = 0;
  i64 last_full_end_ = 0;
  u32 futile_collections_ = 0;
};

}  // namespace dewar::gc
