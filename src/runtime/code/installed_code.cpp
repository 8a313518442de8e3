#include "runtime/code/installed_code.h"

#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/check.h"
#include "base/flags.h"
#include "gc/root_set.h"
#include "os/memory.h"

namespace dewar {
// Each granule belongs to one piece of code, so that a table finds the code at any pc in one step.
constexpr size_t kGranule = 64;
constexpr size_t kLeastStubReserve = 128 * kKiB;

class CodeSpace final : public RootSource {
 public:
  void create() {
    capacity_ = align_up(flags::ReservedCodeCacheSize, os::page_size());
    start_ = os::map_memory(capacity_, os::Protection::ReadWriteExecute);
    u8* table = os::map_memory(capacity_ / kGranule * sizeof(InstalledCode*), os::Protection::ReadWrite);
    if (start_ == nullptr || table == nullptr) fatal("cannot reserve %zu bytes for compiled code", capacity_);
    owners_ = reinterpret_cast<InstalledCode**>(table);
    add_free(0, capacity_);
    register_root_source(*this);
  }

  u8* allocate(size_t size, InstalledCode* owner) {
    const std::lock_guard lock(mutex_);
    size = align_up(size, kGranule);
    // A method can do without compiled code, but a native method cannot do without its stub.
    const bool is_optional = owner != nullptr && owner->object.header.is_stub == 0;
    if (is_optional && used_ + size > capacity_ - std::max(kLeastStubReserve, capacity_ / 16)) return nullptr;
    const auto best = free_by_size_.lower_bound({size, 0});
    if (best == free_by_size_.end()) return nullptr;
    const auto [available, offset] = *best;
    take_free(offset);
    if (available > size) add_free(offset + size, available - size);
    used_ += size;
    std::fill_n(owners_ + offset / kGranule, size / kGranule, owner);
    if (owner != nullptr) all_.emplace_back(owner)->memory_ = {start_ + offset, size};
    return start_ + offset;
  }

  std::vector<InstalledCode*> begin_marking() {
    is_marking_ = true;
    return all_;
  }

  void end_marking(std::span<InstalledCode* const> dead) {
    is_marking_ = false;
    if (dead.empty()) return;
    for (const InstalledCode* code : dead) release(code->memory_);
    std::erase_if(all_, [this](const InstalledCode* code) { return owner_of(code->entry()) == nullptr; });
    std::erase_if(object_slots_,
                  [this](const Ref<>* slot) { return owner_of(reinterpret_cast<const u8*>(slot)) == nullptr; });
    first_young_ = 0;
    for (const InstalledCode* code : dead) delete code;
  }

  size_t used() {
    const std::lock_guard lock(mutex_);
    return used_;
  }

  InstalledCode* owner_of(const u8* pc) const {
    return pc >= start_ && pc < start_ + capacity_ ? owners_[(pc - start_) / kGranule] : nullptr;
  }

  void add_object_slot(Ref<>& slot) {
    const std::lock_guard lock(mutex_);
    object_slots_.push_back(&slot);
  }

  void visit_roots(RootVisitor& visitor, bool young_only) override {
    if (is_marking_) return;
    if (!young_only) first_young_ = 0;
    for (size_t index = first_young_; index < object_slots_.size(); ++index) {
      // Writing near code is slow, so only objects that moved are written back.
      Ref<> object = *object_slots_[index];
      visitor.visit(object);
      if (object != *object_slots_[index]) *object_slots_[index] = object;
      if (young_only && !is_young(object)) std::swap(object_slots_[index], object_slots_[first_young_++]);
    }
  }

 private:
  void add_free(size_t offset, size_t size) {
    free_by_offset_.emplace(offset, size);
    free_by_size_.emplace(size, offset);
  }

  // The size of the free range that starts there, if one does.
  size_t take_free(size_t offset) {
    const auto range = free_by_offset_.extract(offset);
    if (!range) return 0;
    free_by_size_.erase({range.mapped(), offset});
    return range.mapped();
  }

  void release(std::span<u8> memory) {
    size_t start = memory.data() - start_;
    const size_t end = start + memory.size() + take_free(start + memory.size());
    std::fill_n(owners_ + start / kGranule, memory.size() / kGranule, nullptr);
    used_ -= memory.size();
    const auto before = std::make_reverse_iterator(free_by_offset_.lower_bound(start));
    if (before != free_by_offset_.rend() && before->first + before->second == start) start -= take_free(before->first);
    add_free(start, end - start);
  }

  std::mutex mutex_;
  std::map<size_t, size_t> free_by_offset_;
  std::set<std::pair<size_t, size_t>> free_by_size_;
  std::vector<InstalledCode*> all_;
  bool is_marking_ = false;
  u8* start_ = nullptr;
  size_t capacity_ = 0;
  size_t used_ = 0;
  InstalledCode** owners_ = nullptr;
  std::vector<Ref<>*> object_slots_;
  size_t first_young_ = 0;  // The slots before it hold old objects.
};

namespace {

[[clang::no_destroy]] CodeSpace code_space;

}  // namespace

std::vector<InstalledCode*> begin_marking_code() { return code_space.begin_marking(); }

void end_marking_code(std::span<InstalledCode* const> dead) { code_space.end_marking(dead); }

void create_code_space() { code_space.create(); }

u8* allocate_code(size_t size) { return code_space.allocate(size, nullptr); }

size_t allocated_code_bytes() { return code_space.used(); }

InstalledCode* InstalledCode::containing(const u8* pc) { return code_space.owner_of(pc); }

InstalledCode* InstalledCode::install(std::vector<u8> code_object, std::span<const Slot> slots) {
  std::unique_ptr<InstalledCode> code(new InstalledCode);
  code->bytes_ = std::move(code_object);
  DEWAR_CHECK(code->object.parse(code->bytes_));
  const CodeObject& sections = code->object;
  const size_t slots_size = align_up(slots.size_bytes(), 32);
  // One byte more, for a return address at the very end.
  u8* memory = code_space.allocate(slots_size + sections.instructions.size() + 1, code.get());
  if (memory == nullptr) return nullptr;

  code->entry_ = memory + slots_size;
  std::ranges::copy(sections.instructions, code->entry_);
  __builtin___clear_cache(reinterpret_cast<char*>(code->entry_),
                          reinterpret_cast<char*>(code->entry_ + sections.instructions.size()));

  for (u32 index = 0; index < slots.size(); ++index) {
    code->slot(index) = slots[index];
    if (sections.relocations[index] == SlotKind::Object) code_space.add_object_slot(code->slot(index).ref_slot());
  }
  return code.release();
}

}  // namespace dewar
