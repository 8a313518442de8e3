#include "os/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/check.h"

namespace dewar::os {
namespace {

int bits_of(Protection protection) {
  switch (protection) {
    case Protection::None: return PROT_NONE;
    case Protection::ReadWrite: return PROT_READ | PROT_WRITE;
    case Protection::ReadWriteExecute: return PROT_READ | PROT_WRITE | PROT_EXEC;
  }
  DEWAR_UNREACHABLE();
}

}  // namespace

size_t page_size() { return sysconf(_SC_PAGESIZE); }

u8* map_memory(size_t size, Protection protection) {
  void* start = mmap(nullptr, size, bits_of(protection), MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<u8*>(start);
}

void unmap_memory(u8* start, size_t size) { munmap(start, size); }

void protect_memory(u8* start, size_t size, Protection protection) {
  DEWAR_CHECK(mprotect(start, size, bits_of(protection)) == 0);
}

void discard_memory(u8* start, size_t size) {
  // Locked pages, as after a program's mlockall, cannot be given back.
  if (madvise(start, size, MADV_DONTNEED) != 0) __builtin_memset(start, 0, size);
}

void prefault_memory(u8* start, size_t size) { madvise(start, size, MADV_POPULATE_WRITE); }

void prefer_huge_pages(u8* start, size_t size) { madvise(start, size, MADV_HUGEPAGE); }

}  // namespace dewar::os
