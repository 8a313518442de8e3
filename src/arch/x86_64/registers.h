// How generated code uses the x86-64 registers. No register survives a call between Java methods.
#pragma once

#include "arch/machine.h"

namespace dewar::arch {

constexpr u32 kGeneralRegisterCount = 16;
constexpr u32 kRegisterCount = 32;

constexpr Register kStackPointer{4};  // rsp
constexpr Register kHeapBase{14};
constexpr Register kThread{15};

// Never allocated. The first also carries the callee's Method into a call, and the result out of it.
constexpr Register kTemporary{0};  // rax
constexpr Register kSecondTemporary{11};
constexpr Register kFloatTemporary{31};

constexpr u64 kAllocatableGeneral = 0x37ee;
constexpr u64 kPreservedByNativeCalls = 0x3028;
constexpr u64 kAllocatableFloat = 0x7fff'0000;

// Java passes arguments of every type in these, by slot. C passes integers in them.
constexpr Register kArgumentRegisters[] = {{7}, {6}, {2}, {1}, {8}, {9}};
constexpr Register kNativeFloatArguments[] = {{16}, {17}, {18}, {19}, {20}, {21}, {22}, {23}};
constexpr Register kNativeResults[] = {{0}, {2}, {16}, {17}};
constexpr Register kNativeFloatResult{16};
constexpr Register kNativeSecondResult{2};
constexpr Register kNativeCalleeSaved[] = {{3}, {5}, {12}, {13}, {14}, {15}};

// The kinds of storage in the library's foreign linker. Its registers are numbered as they are here.
constexpr i8 kVectorStorage = 1;
constexpr i8 kStackStorage = 3;
constexpr i8 kPlaceholderStorage = 4;

constexpr u32 kStackAlignment = 16;
constexpr u32 kReturnAddressSize = 8;

}  // namespace dewar::arch
