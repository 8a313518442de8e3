#include "os/identity.h"

#include <elf.h>
#include <unistd.h>

#include <span>

#include "base/check.h"
#include "base/types.h"

// The linker defines this at the start of the file that holds the VM.
extern "C" const Elf64_Ehdr __ehdr_start;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace dewar::os {

int current_process_id() { return getpid(); }

std::string_view build_id() {
  const auto* image = reinterpret_cast<const char*>(&__ehdr_start);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(image + __ehdr_start.e_phoff), __ehdr_start.e_phnum);
  for (const Elf64_Phdr& segment : segments) {
    for (size_t offset = 0; segment.p_type == PT_NOTE && offset < segment.p_memsz;) {
      const auto* note = reinterpret_cast<const Elf64_Nhdr*>(image + segment.p_vaddr + offset);
      const size_t contents = align_up(sizeof *note + note->n_namesz, segment.p_align);
      if (note->n_type == NT_GNU_BUILD_ID) return {reinterpret_cast<const char*>(note) + contents, note->n_descsz};
      offset += align_up(contents + note->n_descsz, segment.p_align);
    }
  }
  fatal("the VM was linked without --build-id");
}

}  // namespace dewar::os
