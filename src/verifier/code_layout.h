// Where a method's instructions start. Once that is known, Instruction can safely decode them.
#pragma once

#include "verifier/reporter.h"

namespace dewar::verifier {

class CodeLayout {
 public:
  Result<void> scan(std::span<const u8> bytecode, Reporter& reporter);

  bool starts_instruction(u32 bci) const { return bci < size_ && starts_[bci] != 0; }
  bool is_boundary(u32 bci) const { return bci == size_ || starts_instruction(bci); }

 private:
  std::vector<u8> starts_;
  u32 size_ = 0;
};

}  // namespace dewar::verifier
