#include "runtime/classes/metadata_owner.h"

#include "object/class_space.h"
#include "runtime/classes/loading.h"

namespace dewar {
namespace {

std::atomic<u64> loaded_classes;
std::atomic<u64> unloaded_classes;

}  // namespace

MetadataOwner::MetadataOwner(bool is_mortal)
    : roots(is_mortal ? RootSet::Strength::Conditional : RootSet::Strength::Strong), is_mortal_(is_mortal) {}

MetadataOwner::~MetadataOwner() {
  unloaded_classes +=
      std::ranges::count_if(defined_classes_, [](const Class* type) { return type->definition != nullptr; });
  for (const auto& [type, capacity] : classes) free_class(*type, capacity);
  MetadataArena::total_bytes -= class_file_bytes_;
}

void MetadataOwner::keep_alive(const Class& type) {
  if (type.owner != this && type.owner->is_mortal()) keep(type.mirror());
}

void MetadataOwner::adopt_class_file(std::unique_ptr<u8[]> class_file, size_t size) {
  const std::lock_guard lock(mutex_);
  class_files_.push_back(std::move(class_file));
  class_file_bytes_ += size;
  MetadataArena::total_bytes += size;
}

Class* MetadataOwner::make_class(size_t vtable_capacity) {
  Class* type = allocate_class(vtable_capacity);
  if (type == nullptr) return nullptr;
  type->owner = this;
  if (!is_mortal_) return type;
  type->owner_in_use = &is_in_use;
  const std::lock_guard lock(mutex_);
  return classes.emplace_back(type, vtable_capacity).first;
}

void MetadataOwner::add_defined_class(Class& type) {
  if (type.definition != nullptr) loaded_classes.fetch_add(1, std::memory_order_relaxed);
  note_complete_class(type);
  const std::lock_guard lock(mutex_);
  defined_classes_.push_back(&type);
}

std::vector<Class*> MetadataOwner::defined_classes() {
  const std::lock_guard lock(mutex_);
  return defined_classes_;
}

std::atomic<void*>& MetadataOwner::call_site_at(const MethodBody& body, u32 bci) {
  const std::lock_guard lock(mutex_);
  return call_sites_[{&body, bci}];
}

void* allocate_metadata(const Class& type, size_t size) { return type.owner->metadata.allocate(size); }

size_t metadata_bytes() { return MetadataArena::total_bytes.load(std::memory_order_relaxed); }

size_t loaded_class_count() { return loaded_classes.load(std::memory_order_relaxed); }

u64 unloaded_class_count() { return unloaded_classes; }

}  // namespace dewar
