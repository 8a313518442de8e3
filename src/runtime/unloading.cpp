#include "runtime/unloading.h"

#include "base/flags.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/class_table.h"
#include "runtime/code/assumptions.h"
#include "runtime/collection.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

constexpr size_t kLeastMetadataGrowth = 16 * kMiB;
constexpr size_t kLeastOwnerGrowth = 4096;

std::mutex owners_lock;
[[clang::no_destroy]] std::vector<MetadataOwner*> owners;
std::atomic<size_t> metadata_threshold = 2 * kLeastMetadataGrowth;
std::atomic<size_t> owner_threshold = kLeastOwnerGrowth;

class Unloader final : public ConditionalRoots {
 public:
  UnloadingHooks hooks{};

 private:
  void begin_marking() override {
    peak_metadata_bytes = std::max(peak_metadata_bytes.load(), metadata_bytes());
    peak_code_bytes = std::max(peak_code_bytes.load(), allocated_code_bytes());
    // Whoever holds this lock may have lists of code, and it has been stopped in the middle of using them.
    can_unload_ = hierarchy_lock().try_lock();
    unproven_owners_ = owners;
    unproven_code_ = begin_marking_code();
    for (MetadataOwner* owner : owners) owner->is_in_use = !can_unload_ || owner->pins > 0;
    for (InstalledCode* code : unproven_code_) code->has_frames = !can_unload_;
    hooks.note_uses();
  }

  bool visit_live(RootVisitor& visitor, const IsMarked& is_marked) override {
    const size_t owner_count = std::erase_if(unproven_owners_, [&](MetadataOwner* owner) {
      if (!owner->is_in_use && (owner->anchor == nullptr || !is_marked(*owner->anchor))) return false;
      owner->is_in_use = true;
      owner->roots.visit(visitor);
      return true;
    });
    return owner_count + std::erase_if(unproven_code_,
                                       [&](InstalledCode* code) {
                                         if (!code->has_frames && code->state != InstalledCode::State::New)
                                           return false;
                                         code->body().method->holder->note_use();
                                         code->for_each_object([&](Ref<>& slot) { visitor.visit(slot); });
                                         return true;
                                       }) >
           0;
  }

  void drop_dead(const IsMarked& is_marked) override {
    std::erase_if(unproven_code_, [&](const InstalledCode* code) { return is_still_usable(*code, is_marked); });
    for (InstalledCode* code : unproven_code_) hooks.forget_code(*code);
    if (!unproven_code_.empty()) forget_assumptions_of({unproven_code_.begin(), unproven_code_.end()});
    end_marking_code(unproven_code_);
    if (!unproven_owners_.empty()) free_owners();
    if (can_unload_) hierarchy_lock().unlock();
    const size_t live = metadata_bytes();
    metadata_threshold = live + std::max(live, kLeastMetadataGrowth);
    owner_threshold = owners.size() + std::max(owners.size(), kLeastOwnerGrowth);
  }

  static bool is_still_usable(const InstalledCode& code, const IsMarked& is_marked) {
    const MetadataOwner& owner = *code.body().method->holder->owner;
    bool is_usable = code.state != InstalledCode::State::Retired && (!owner.is_mortal() || owner.is_in_use);
    code.for_each_object([&](const Ref<>& object) { is_usable = is_usable && is_marked(object); });
    return is_usable;
  }

  void free_owners() {
    const auto is_dead = [](const MetadataOwner* owner) { return owner->is_mortal() && !owner->is_in_use; };
    for (const MetadataOwner* owner : unproven_owners_) {
      for (const auto& [type, capacity] : owner->classes) {
        hooks.forget_class(*type);
        remove_from_hierarchy(*type);
      }
    }
    forget_loaders(is_dead);
    std::erase_if(owners, is_dead);
    for (const MetadataOwner* owner : unproven_owners_) delete owner;
  }

  bool can_unload_ = false;
  std::vector<MetadataOwner*> unproven_owners_;
  std::vector<InstalledCode*> unproven_code_;
};

[[clang::no_destroy]] Unloader unloader;

bool is_collection_due() {
  const std::lock_guard lock(owners_lock);
  return metadata_bytes() > metadata_threshold || owners.size() > owner_threshold;
}

}  // namespace

void watch_owner(MetadataOwner& owner) {
  const std::lock_guard lock(owners_lock);
  owners.push_back(&owner);
}

Result<void> make_room_for_metadata(Thread& thread) {
  const auto is_over_limit = [] { return flags::MaxMetaspaceSize != 0 && metadata_bytes() > flags::MaxMetaspaceSize; };
  if (is_collection_due() || is_over_limit()) collect_fully(thread, "Metadata GC Threshold");
  if (is_over_limit()) collect_clearing_soft_references(thread, "Metadata GC Clear Soft References");
  if (is_over_limit()) return raise_out_of_memory(thread, "Metaspace");
  return {};
}

void start_unloading(UnloadingHooks hooks) {
  unloader.hooks = hooks;
  set_conditional_roots(unloader);
}

}  // namespace dewar
