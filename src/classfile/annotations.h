// What the VM itself needs of annotations (JVMS 4.7.16): which ones are present.
#pragma once

#include <functional>

#include "classfile/constant_table.h"

namespace dewar {

// Gives the descriptor of each annotation in a RuntimeVisibleAnnotations attribute. It stops at anything malformed.
void for_each_annotation(std::span<const u8> attribute, const ConstantTable& constants,
                         const std::function<void(std::string_view)>& visit);

}  // namespace dewar
