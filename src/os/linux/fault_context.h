// The processor's state in a signal handler. Each processor has its own implementation.
#pragma once

#include <ucontext.h>

#include "os/signals.h"

namespace dewar::os {

constexpr size_t kMaxRegisters = 40;

const u8* program_counter(const ucontext_t& context);
void set_program_counter(ucontext_t& context, const u8* pc);
u8* stack_pointer(const ucontext_t& context);

// Returns the part of `storage` that it used.
std::span<RegisterValue> read_registers(const ucontext_t& context, std::span<RegisterValue, kMaxRegisters> storage);

}  // namespace dewar::os
