// One compilation, from bytecode to a code object.
#pragma once

#include "arch/assembler.h"
#include "jit/code_writer.h"
#include "runtime/code/installed_code.h"

namespace dewar::jit {

class Compilation : Pinned {
 public:
  Compilation(MethodBody& body, i32 entry_bci, RuntimeView::Audience audience);

  // Null, or why the method cannot be compiled. The thread is safe for all but the building of the graph.
  const char* run(Thread& thread, arch::Assembler& assembler, bool speculates);

  // Null if the code space is full. Its assumptions are not yet checked.
  InstalledCode* install() const;

  const CodeWriter& code() const { return *code_; }
  const RuntimeView& runtime() const { return runtime_; }
  u32 bytecode_size() const { return bytecode_size_; }

 private:
  void inspect(const char* after);

  Graph graph_;
  RuntimeView runtime_;
  std::optional<CodeWriter> code_;
  u32 bytecode_size_ = 0;
};

// Whether a comma-separated list has an item that is part of `text`.
bool matches_any(std::string_view list, std::string_view text);

}  // namespace dewar::jit
