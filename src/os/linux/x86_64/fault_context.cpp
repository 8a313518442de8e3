#include "os/linux/fault_context.h"

#include "base/address.h"

namespace dewar::os {

const u8* program_counter(const ucontext_t& context) {
  return pointer_from_bits<u8>(context.uc_mcontext.gregs[REG_RIP]);
}

void set_program_counter(ucontext_t& context, const u8* pc) {
  context.uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(bits_of_pointer(pc));
}

u8* stack_pointer(const ucontext_t& context) { return pointer_from_bits<u8>(context.uc_mcontext.gregs[REG_RSP]); }

std::span<RegisterValue> read_registers(const ucontext_t& context, std::span<RegisterValue, kMaxRegisters> storage) {
  // In the order of REG_R8 to REG_EFL.
  static constexpr const char* kNames[] = {"R8",  "R9",  "R10", "R11", "R12", "R13", "R14", "R15", "RDI",
                                           "RSI", "RBP", "RBX", "RDX", "RAX", "RCX", "RSP", "RIP", "EFL"};
  static_assert(REG_R8 == 0 && REG_EFL + 1 == std::size(kNames));
  for (size_t i = 0; i < std::size(kNames); ++i)
    storage[i] = {kNames[i], static_cast<u64>(context.uc_mcontext.gregs[i])};
  return storage.first(std::size(kNames));
}

}  // namespace dewar::os
