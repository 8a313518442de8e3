// Start-up's use of object/library.def.
#pragma once

#include <vector>

#include "classfile/descriptor.h"

namespace dewar {

struct InjectedField {
  std::string_view name;
  u8 size;
};

// The fields that the VM adds to the boot class of that name.
std::vector<InjectedField> injected_fields_of(std::string_view class_name);

}  // namespace dewar
