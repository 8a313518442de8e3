// How generated code reaches the thread, objects and classes.
#pragma once

#include "arch/assembler.h"
#include "object/class.h"
#include "runtime/threads/thread.h"

#define DEWAR_THREAD_FIELD(path) (::dewar::arch::Address{::dewar::arch::kThread, offsetof(::dewar::Thread, path)})

namespace dewar {

constexpr arch::MachineType kReferenceType = kReferenceSize == 4 ? arch::MachineType::I32 : arch::MachineType::I64;

inline arch::Address field_address(arch::Register object, i32 offset) {
  return {arch::kHeapBase, offset, object, kReferenceShift};
}

inline arch::Address class_address(arch::Register class_id, i32 offset) {
  return {arch::kHeapBase, static_cast<i32>(kClassSpaceOffset + offset), class_id};
}

inline arch::Address argument_address(u32 slot) {
  return DEWAR_THREAD_FIELD(execution.arguments) + static_cast<i32>(slot * sizeof(Slot));
}

}  // namespace dewar
