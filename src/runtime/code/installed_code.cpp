#include "runtime/code/installed_code.h"

#include <cstring>
#include <mutex>
#include <utility>

#include "base/check.h"
#include "base/flags.h"
#include "gc/root_set.h"
#include "os/memory.h"

namespace dewar {
namespace {

// Each granule belongs to one piece of code, so that a table finds the code at any pc in one step.
constexpr size_t kGranule = 64;

class CodeSpace final : public RootSource {
 public:
  void create() {
    capacity_ = align_up(flags::ReservedCodeCacheSize, os::page_size());
    start_ = os::map_memory(capacity_, os::Protection::ReadWriteExecute);
    u8* table = os::map_memory(capacity_ / kGranule * sizeof(InstalledCode*), os::Protection::ReadWrite);
    if (start_ == nullptr || table == nullptr) fatal("cannot reserve %zu bytes for compiled code", capacity_);
    owners_ = reinterpret_cast<InstalledCode**>(table);
    register_root_source(*this);
  }

  u8* allocate(size_t size, InstalledCode* owner) {
    const std::lock_guard lock(mutex_);
    size = align_up(size, kGranule);
    if (size > capacity_ - used_) return nullptr;
    std::fill_n(owners_ + used_ / kGranule, size / kGranule, owner);
    return start_ + std::exchange(used_, used_ + size);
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
  std::mutex mutex_;
  u8* start_ = nullptr;
  size_t capacity_ = 0;
  size_t used_ = 0;
  InstalledCode** owners_ = nullptr;
  std::vector<Ref<>*> object_slots_;
  size_t first_young_ = 0;  // The slots before it hold old objects.
};

[[clang::no_destroy]] CodeSpace code_space;

}  // namespace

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
