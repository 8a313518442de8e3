#include "runtime/code/invalidation.h"

#include "runtime/stack/machine_frames.h"
#include "runtime/threads/safepoint.h"

namespace dewar {
namespace {

u32 invalidations = 0;

}  // namespace

u32 invalidation_count() { return invalidations; }

void retire(InstalledCode& code) {
  code.state = InstalledCode::State::Retired;
  const u8* entry = code.entry();
  code.body().method->entry.compare_exchange_strong(entry, interpreter_entry_point);
}

void invalidate(Thread& thread, std::span<InstalledCode* const> codes) {
  at_safepoint(thread, [&] {
    invalidations++;
    for (InstalledCode* code : codes) {
      code->is_invalid = true;
      retire(*code);
    }
    for_each_thread([](Thread& each) { deoptimize_invalid_frames(StackWalker(each.execution)); });
  });
}

}  // namespace dewar
