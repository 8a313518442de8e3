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

// Registers that carry no argument are free at a call.
constexpr arch::Register kDispatchTable = arch::kNativeCalleeSaved[0];
constexpr arch::Register kDispatchIndex = arch::kNativeCalleeSaved[1];

// Wraps kDispatchIndex into the table, and gives the address of that entry.
inline arch::Address emit_dispatch_probe(arch::Assembler& a) {
  using enum arch::MachineType;
  a.binary(arch::BinaryOp::And, I32, kDispatchIndex, kDispatchIndex,
           arch::Address{kDispatchTable, offsetof(DispatchTable, mask)});
  a.binary(arch::BinaryOp::Add, I32, arch::kSecondTemporary, kDispatchIndex, kDispatchIndex);
  return {kDispatchTable, sizeof(DispatchTable), arch::kSecondTemporary, 3};
}

// For a call of the interface method in the first temporary.
inline arch::Address emit_first_dispatch_probe(arch::Assembler& a) {
  using enum arch::MachineType;
  a.load(I32, kDispatchTable, field_address(arch::kArgumentRegisters[0], 0));
  a.binary(arch::BinaryOp::And, I32, kDispatchTable, kDispatchTable, static_cast<i32>(header::kClassMask));
  a.load(I64, kDispatchTable, class_address(kDispatchTable, offsetof(Class, dispatch_table)));
  a.load(I32, kDispatchIndex, {arch::kTemporary, offsetof(Method, selector)});
  return emit_dispatch_probe(a);
}

}  // namespace dewar
