// Building the arrays that natives return.
#pragma once

#include "runtime/allocation.h"

namespace dewar {

// An array of `component` that has `make(item)`, a Result of a Ref, for each of `items`. `make` may collect.
template <typename Items, typename Make>
Result<Ref<ObjectArray>> array_of(Thread& thread, Class& component, const Items& items, Make make) {
  const Root array(thread, TRY(new_object_array(thread, component, static_cast<i32>(std::size(items)))));
  size_t index = 0;
  for (const auto& item : items) {
    const Ref<> element = TRY(make(item));
    array->put(index++, element);
  }
  return array.get();
}

}  // namespace dewar
