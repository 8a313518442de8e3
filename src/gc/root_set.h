// Slots outside the heap, at stable addresses, that the collector updates. A set is known to the collector for as long
// as it exists. A slot keeps the object that it was given, so a young collection visits only recent slots.
#pragma once

#include <functional>
#include <memory>

#include "object/ref.h"

namespace dewar {

class RootSet : Pinned {
 public:
  // A weak set's slots become null once their objects cannot be reached, even through finalisation.
  // A conditional set is strong, except that a full collection marks from it only if ConditionalRoots has it visited.
  enum class Strength : u8 { Strong, Weak, Conditional };

  explicit RootSet(Strength strength = Strength::Strong);
  ~RootSet();

  // The caller is managed. These take a leaf lock and never collect.
  Ref<>* add(Ref<> object);
  void remove(Ref<>* slot);
  bool contains(const Ref<>* slot) const;
  // With the world stopped.
  void visit(RootVisitor& visitor);

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

// Anything else that holds references outside the heap. The collector calls it with the world stopped.
class RootSource {
 public:
  // With `young_only`, slots that are known to hold old objects may be skipped; see is_young.
  virtual void visit_roots(RootVisitor& visitor, bool young_only) = 0;

 protected:
  ~RootSource() = default;
};

void register_root_source(RootSource& source);

// Visits the references in the frames of a chunk that is not empty. The runtime supplies it. Several workers may be in
// one chunk at once.
inline void (*visit_stack_chunk)(Ref<> chunk, RootVisitor& visitor) = nullptr;

// Roots that count, in a full collection, only if something else has been found alive.
class ConditionalRoots {
 public:
  using IsMarked = std::function<bool(Ref<>)>;

  virtual void begin_marking() = 0;
  // Visits those that have become alive since the last call, and says whether there were any.
  virtual bool visit_live(RootVisitor& visitor, const IsMarked& is_marked) = 0;
  // Afterwards no root may hold an object that is not marked.
  virtual void drop_dead(const IsMarked& is_marked) = 0;

 protected:
  ~ConditionalRoots() = default;
};

void set_conditional_roots(ConditionalRoots& roots);

// Whether the next young collection may move the object. Valid on a slot that a visitor has just updated.
bool is_young(Ref<> object);

}  // namespace dewar
