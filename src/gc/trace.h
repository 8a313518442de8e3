// Finding what is reachable: the part that the young and the full collection have in common.
//
// A trace starts on the collecting thread alone, with plain loads and stores, and calls in helpers only once it has
// proved long enough to pay for waking them. What reaching an object means is up to the worker class:
//
//   bool is_wanted(Ref<> object)        a quick test, which does not touch the object; if not, its slot is left alone
//   void reach(Ref<>& slot)             claims the wanted object, pushes it if it is new, and updates the slot
//   void reach_field(Ref<>& slot)       the same, for a slot in the heap
//   Ref<> survivor_of(Ref<> object)     null if it has not been reached
//
// Tracing is bound by cache misses, so a field waits in a short queue while its object is fetched.
#pragma once

#include <deque>

#include "gc/object_starts.h"
#include "gc/references.h"
#include "gc/roots.h"
#include "gc/work_list.h"
#include "gc/workers.h"

namespace dewar::gc {

template <typename Worker>
class alignas(64) TraceWorker : Pinned {
 public:
  void push(Ref<> object) { stack_.push_back({object, nullptr}); }

  // In pieces, which keeps the stack shallow and lets workers share a huge array.
  void push_window(Window window) {
    for (u8* low = window.low; low < window.high; low += kWindowSize)
      stack_.push_back({object_at(low), object_at(std::min(low + kWindowSize, window.high))});
  }

  void reach_root(Ref<>& slot) {
    if (self().is_wanted(slot)) self().reach(slot);
  }

  [[gnu::always_inline]] void follow(Ref<>& field) {
    if (!self().is_wanted(field)) return;
    __builtin_prefetch(address_of(field));
    if (enqueued_ - dequeued_ == kQueueSize) reach_oldest();
    queue_[enqueued_++ % kQueueSize] = &field;
  }

 protected:
  bool is_parallel_ = false;

 private:
  template <typename>
  friend class Trace;

  static constexpr size_t kWindowSize = 4 * kKiB;
  static constexpr size_t kQueueSize = 16;

  Worker& self() { return static_cast<Worker&>(*this); }

  [[gnu::noinline]] void reach_oldest() { self().reach_field(*queue_[dequeued_++ % kQueueSize]); }

  template <typename Bounds>
  [[gnu::always_inline]] void scan(Ref<> object, const Class& type, Bounds bounds) {
    for_each_slot(
        object, type, bounds, [&](Ref<>& slot) __attribute__((always_inline)) { follow(slot); },
        [&](Ref<>& slot) { discover(object, type.kind, slot); });
  }

  [[gnu::noinline]] void discover(Ref<> reference, ClassKind kind, Ref<>& referent) {
    if (!referent || self().survivor_of(referent) || soft_policy_.holds_strongly(reference, kind)) {
      follow(referent);
    } else {
      discovered_.push_back(reference);
    }
  }

  [[gnu::noinline]] void scan_window(Window window) {
    for_each_object_in(window, [&](Ref<> object, const Class& type) { scan(object, type, window); });
  }

  [[gnu::always_inline]] void run(Task task) {
    if (task.end) [[unlikely]]
      return scan_window({address_of(task.start), address_of(task.end)});
    const Class& type = task.start->type();
    if (type.kind == ClassKind::ObjectArray && is_large_head(kind_of(task.start))) [[unlikely]]
      return push_window({address_of(task.start), address_of(task.start) + size_of(task.start, type)});
    scan(task.start, type, WholeObject{});
  }

  // Runs up to `budget` tasks. Whatever is left afterwards is on the stack.
  [[gnu::noinline]] void drain(size_t budget) {
    for (;;) {
      for (; budget > 0 && !stack_.empty(); budget--) {
        const Task task = stack_.back();
        stack_.pop_back();
        run(task);
      }
      if (dequeued_ == enqueued_) return;
      reach_oldest();
    }
  }

  Ref<>* queue_[kQueueSize]{};
  size_t enqueued_ = 0;
  size_t dequeued_ = 0;
  TaskStack stack_;
  std::vector<Ref<>> discovered_;
  SoftReferencePolicy soft_policy_{};
};

template <typename Worker>
class Trace final : ReferenceTrace {
 public:
  template <typename... Arguments>
  explicit Trace(SoftReferencePolicy soft_policy, Arguments&... arguments) {
    for (u32 count = 0; count < worker_count(); count++) workers_.emplace_back(arguments...).soft_policy_ = soft_policy;
  }

  Worker& leader() { return workers_.front(); }
  std::deque<Worker>& workers() { return workers_; }

  // From the roots, and from whatever the leader has been given.
  void run(bool young_only) {
    conditional_ = young_only ? nullptr : conditional_roots;
    if (conditional_ != nullptr) conditional_->begin_marking();
    VisitorOf reach_root([this](Ref<>& slot) { leader().reach_root(slot); });
    visit_strong_roots(reach_root, young_only, conditional_ != nullptr);
    complete();
    process_references(*this, young_only);
    if (conditional_ != nullptr) conditional_->drop_dead(is_marked());
  }

 private:
  static constexpr size_t kSerialTasks = 4000;
  static constexpr size_t kTasksBetweenOffers = 256;
  static constexpr size_t kTasksWorthSharing = 4;

  ConditionalRoots::IsMarked is_marked() {
    return [this](Ref<> object) { return static_cast<bool>(survivor_of(object)); };
  }

  void complete() {
    VisitorOf reach_root([this](Ref<>& slot) { leader().reach_root(slot); });
    drain_all();
    while (conditional_ != nullptr && conditional_->visit_live(reach_root, is_marked())) drain_all();
  }

  void drain_all() {
    do {
      leader().drain(kSerialTasks);
      if (leader().stack_.empty()) return;
    } while (workers_.size() == 1 || leader().stack_.size() < kTasksWorthSharing);

    TaskExchange exchange;
    for (Worker& worker : workers_) worker.is_parallel_ = true;
    run_on_workers([&](u32 index) {
      Worker& worker = workers_[index];
      if (index != 0 && !exchange.take(worker.stack_, false)) return;
      do {
        if (exchange.is_wanted() && worker.stack_.size() >= kTasksWorthSharing) exchange.share(worker.stack_);
        worker.drain(kTasksBetweenOffers);
      } while (!worker.stack_.empty() || exchange.take(worker.stack_, true));
    });
    leader().is_parallel_ = false;
  }

  std::vector<Ref<>> take_discovered() override {
    std::vector<Ref<>> all;
    for (Worker& worker : workers_) {
      all.insert(all.end(), worker.discovered_.begin(), worker.discovered_.end());
      worker.discovered_.clear();
    }
    return all;
  }

  Ref<> survivor_of(Ref<> object) override { return leader().survivor_of(object); }

  void revive_referents(const std::vector<Ref<>>& references) override {
    for (const Ref<> reference : references)
      leader().follow(*reference->address_at<Ref<>>(lib::Reference_referent.offset));
    complete();
  }

  std::deque<Worker> workers_;
  ConditionalRoots* conditional_ = nullptr;
};

}  // namespace dewar::gc
