// Reading and writing a field whose type is known only at run time.
#pragma once

#include "object/object.h"
#include "object/slot.h"

namespace dewar {

inline Slot load_value(Ref<> object, size_t offset, BasicType type,
                       std::memory_order order = std::memory_order_relaxed) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return object->get<i8>(offset, order);
    case BasicType::Char: return object->get<u16>(offset, order);
    case BasicType::Short: return object->get<i16>(offset, order);
    case BasicType::Long:
    case BasicType::Double: return object->get<i64>(offset, order);
    case BasicType::Reference: return object->get<Ref<>>(offset, order);
    default: return object->get<i32>(offset, order);
  }
}

// Call it with a constant order: a variable one compiles as the strongest.
[[gnu::always_inline]] inline void store_value(Ref<> object, size_t offset, BasicType type, Slot value,
                                               std::memory_order order = std::memory_order_relaxed) {
  switch (type) {
    case BasicType::Boolean: return object->set<u8>(offset, value.as<u8>() & 1, order);
    case BasicType::Byte: return object->set(offset, value.as<i8>(), order);
    case BasicType::Char:
    case BasicType::Short: return object->set(offset, value.as<i16>(), order);
    case BasicType::Long:
    case BasicType::Double: return object->set(offset, value.as<i64>(), order);
    case BasicType::Reference: return object->set(offset, value.ref(), order);
    default: return object->set(offset, value.as<i32>(), order);
  }
}

}  // namespace dewar
