// Virtual memory.
#pragma once

#include "base/types.h"

namespace dewar::os {

enum class Protection : u8 { None, ReadWrite, ReadWriteExecute };

size_t page_size();

// Zeroed pages that take no memory until they are touched. Null on failure.
u8* map_memory(size_t size, Protection protection);
void unmap_memory(u8* start, size_t size);
void protect_memory(u8* start, size_t size, Protection protection);

// Gives whole pages back to the system. They stay mapped, and read as zero.
void discard_memory(u8* start, size_t size);

// A hint that the pages are about to be written, so that one call can stand for their many faults.
void prefault_memory(u8* start, size_t size);

// A hint that the range will be used densely, and is worth backing with huge pages.
void prefer_huge_pages(u8* start, size_t size);

}  // namespace dewar::os
