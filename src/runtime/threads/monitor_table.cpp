#include "runtime/threads/monitor_table.h"

#include <bit>
#include <memory>
#include <mutex>
#include <vector>

#include "gc/root_set.h"

namespace dewar {
namespace {

// Open-addressed, and at most half full.
class Index {
 public:
  explicit Index(size_t count) : entries_(std::bit_ceil(4 * count + 64)) {}

  bool has_room_for(size_t count) const { return 2 * count <= entries_.size(); }

  // The object's entry, or else the empty one where it belongs.
  std::atomic<Monitor*>& entry_for(Ref<> object) {
    for (size_t probe = (object.bits() * u64{0x9e3779b97f4a7c15}) >> 32;; probe++) {
      std::atomic<Monitor*>& entry = entries_[probe & (entries_.size() - 1)];
      const Monitor* monitor = entry.load(std::memory_order_acquire);
      if (monitor == nullptr || monitor->object == object) return entry;
    }
  }

 private:
  std::vector<std::atomic<Monitor*>> entries_;
};

struct MonitorTable final : RootSource {
  void visit_roots(RootVisitor& visitor, bool /*young_only*/) override {
    for (const auto& monitor : monitors) visitor.visit(monitor->object);
  }

  void build_index() {
    Index& index = *indexes.emplace_back(std::make_unique<Index>(monitors.size()));
    for (const auto& monitor : monitors)
      index.entry_for(monitor->object).store(monitor.get(), std::memory_order_relaxed);
    current.store(&index, std::memory_order_release);
  }

  Monitor& add(Ref<> object) {
    if (indexes.empty()) register_root_source(*this);
    if (indexes.empty() || !indexes.back()->has_room_for(monitors.size() + 1)) build_index();
    Monitor& monitor = *monitors.emplace_back(std::make_unique<Monitor>(object));
    indexes.back()->entry_for(object).store(&monitor, std::memory_order_release);
    return monitor;
  }

  std::atomic<Index*> current = nullptr;
  std::mutex lock;
  std::vector<std::unique_ptr<Monitor>> monitors;
  // The last is current. Other threads may be reading the rest, until the next safepoint.
  std::vector<std::unique_ptr<Index>> indexes;
};

[[clang::no_destroy]] MonitorTable table;

}  // namespace

Monitor& monitor_of(Ref<> object) {
  return *table.current.load(std::memory_order_acquire)->entry_for(object).load(std::memory_order_relaxed);
}

Monitor& inflate(Ref<> object) {
  const std::lock_guard guard(table.lock);
  u32 status = object->status.load();
  if ((status & header::kLockMask) == header::kInflated) return monitor_of(object);
  Monitor& monitor = table.add(object);
  do {
    monitor.start_as((status & header::kLockMask) == header::kFastLocked);
  } while (!object->status.compare_exchange_weak(status, (status & ~header::kLockMask) | header::kInflated));
  return monitor;
}

void for_each_monitor(const std::function<void(Monitor&)>& action) {
  const std::lock_guard guard(table.lock);
  for (const auto& monitor : table.monitors) action(*monitor);
}

void deflate_idle_monitors() {
  std::erase_if(table.monitors, [](const auto& monitor) {
    if (monitor->is_idle()) monitor->object->status &= ~header::kLockMask;
    return monitor->is_idle();
  });
}

void reindex_monitors() {
  if (table.indexes.empty()) return;
  table.indexes.clear();
  table.build_index();
}

}  // namespace dewar
