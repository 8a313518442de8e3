// Objects gathered where nothing may be allocated, as at a safepoint, and kept until they can be handed to Java.
#pragma once

#include <vector>

#include "gc/root_set.h"
#include "runtime/allocation.h"

namespace dewar {

class ObjectList {
 public:
  // It never collects. The handle lasts as long as the list.
  Handle<> add(Ref<> object) { return handles_.emplace_back(roots_.add(object)); }

  Result<Ref<ObjectArray>> to_array(Thread& thread, Class& component) const {
    const Ref<ObjectArray> array = TRY(new_object_array(thread, component, static_cast<i32>(handles_.size())));
    for (size_t index = 0; index < handles_.size(); index++) array->put(index, handles_[index].get());
    return array;
  }

 private:
  RootSet roots_;
  std::vector<Handle<>> handles_;
};

}  // namespace dewar
