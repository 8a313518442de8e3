// Virtual calls from C++.
#pragma once

#include "runtime/classes/resolution.h"

namespace dewar {

// The method that a virtual call of `declared` reaches, or null if the call must throw.
inline Method* select_method(Class& receiver, Method& declared) {
  switch (dispatch_of(declared)) {
    case Dispatch::Direct: return &declared;
    case Dispatch::Virtual: return receiver.vtable()[declared.vtable_index];
    case Dispatch::Interface: return select_interface_method(receiver, declared);
  }
  return nullptr;
}

// What linkToNative calls for a NativeEntryPoint. Its class is not among those that start-up loads.
inline Method& downcall_of(Ref<> entry_point) {
  static const u32 offset =
      entry_point->type().find_field(Symbol::intern("downcallStubAddress"), Symbol::intern("J"))->offset;
  return *entry_point->get<Method*>(offset);
}

}  // namespace dewar
