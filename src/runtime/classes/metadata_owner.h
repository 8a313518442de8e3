// What lives and dies together: a loader's classes, or one hidden class that its loader does not hold. The owner has
// their bytes, their metadata and the roots that they hold.
//
// A mortal owner is alive while its *anchor* (the loader's object, or the hidden class's mirror) is reachable, one of
// its classes has an instance or a frame, or it is pinned. Only then are its roots traced; see runtime/unloading.h.
#pragma once

#include <map>
#include <vector>

#include "gc/root_set.h"
#include "object/class.h"
#include "object/metadata_arena.h"

namespace dewar {

class MetadataOwner : Pinned {
 public:
  explicit MetadataOwner(bool is_mortal);
  virtual ~MetadataOwner();

  bool is_mortal() const { return is_mortal_; }

  // A slot that holds `object`, which may be null, for as long as the owner lives.
  Ref<>* keep(Ref<> object) { return roots.add(object); }
  // For a class that this owner's metadata points to.
  void keep_alive(const Class& type);
  void adopt_class_file(std::unique_ptr<u8[]> class_file, size_t size);

  // As allocate_class.
  Class* make_class(size_t vtable_capacity);
  // Counts a class among those that were defined. Arrays are included.
  void add_defined_class(Class& type);
  std::vector<Class*> defined_classes();

  // Where the outcome of linking an invokedynamic instruction is kept.
  std::atomic<void*>& call_site_at(const MethodBody& body, u32 bci);

  MetadataArena metadata;
  RootSet roots;
  const Ref<>* anchor = nullptr;
  std::atomic<bool> is_in_use = false;  // Found by the current full collection.
  std::atomic<u32> pins = 0;

  // Every class that was made, with its capacity, even if its definition failed.
  std::vector<std::pair<Class*, u32>> classes;

 private:
  const bool is_mortal_;
  std::mutex mutex_;  // A leaf lock.
  std::vector<std::unique_ptr<u8[]>> class_files_;
  size_t class_file_bytes_ = 0;
  std::vector<Class*> defined_classes_;
  std::map<std::pair<const MethodBody*, u32>, std::atomic<void*>> call_sites_;
};

// Keeps an owner alive for C++ that holds its metadata across a collection, and no object that would.
class OwnerPin {
 public:
  explicit OwnerPin(MetadataOwner& owner) : owner_(&owner) { ++owner.pins; }
  OwnerPin(const OwnerPin& other) : OwnerPin(*other.owner_) {}
  OwnerPin& operator=(OwnerPin other) {
    std::swap(owner_, other.owner_);
    return *this;
  }
  ~OwnerPin() { --owner_->pins; }

  MetadataOwner& owner() const { return *owner_; }

 private:
  MetadataOwner* owner_;
};

// Bytes of metadata and class files that exist now.
size_t metadata_bytes();
u64 unloaded_class_count();

}  // namespace dewar
