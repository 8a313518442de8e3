// The quick back end: one walk over the laid-out graph selects instructions, allocates registers and encodes.
#pragma once

#include "arch/assembler.h"
#include "jit/code_writer.h"

namespace dewar::jit {

// False if the code or its frame would be too large. The assembler is reused from one method to the next.
[[nodiscard]] bool generate_quick_code(Graph& graph, arch::Assembler& assembler, CodeWriter& code);

}  // namespace dewar::jit
