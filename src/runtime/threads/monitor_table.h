// The monitors of inflated objects, by address. Look-ups take no lock. Entries are removed only at a collection, which
// rebuilds the table anyway; so a Monitor& is valid until the thread polls, or for as long as it uses the monitor.
#pragma once

#include <functional>

#include "runtime/threads/inflated_monitor.h"

namespace dewar {

// The caller has seen, with acquire, that the object is inflated.
Monitor& monitor_of(Ref<> object);

// The object's monitor, made if need be. It never collects.
Monitor& inflate(Ref<> object);

// Takes a leaf lock, which `action` runs under.
void for_each_monitor(const std::function<void(Monitor&)>& action);

// Just before and just after a collection, in its safepoint. Deflation returns objects to the fast path, and lets them
// die.
void deflate_idle_monitors();
void reindex_monitors();

}  // namespace dewar
