// A thread's JNI local references: a stack of slots, divided into frames.
//
// Deleting a reference only makes its slot null. A frame that keeps growing is swept for such slots now and then, so
// that a native loop which deletes what it makes runs in bounded space, and the common short call pays nothing for it.
#pragma once

#include <deque>
#include <vector>

#include "object/ref.h"

namespace dewar {

class LocalReferences : Pinned {
 public:
  // `object` is not null.
  Ref<>* add(Ref<> object) {
    if (slots_.size() >= frame_.next_sweep) [[unlikely]]
      return add_to_large_frame(object);
    return &slots_.emplace_back(object);
  }

  size_t depth() const { return outer_frames_.size(); }
  void push_frame() {
    outer_frames_.push_back(frame_);
    frame_ = {slots_.size(), free_slots_.size(), slots_.size() + kFirstSweep};
  }
  // Pops frames until `remaining` are left.
  void pop_frames(size_t remaining) {
    while (depth() > remaining) {
      slots_.resize(frame_.first_slot);
      free_slots_.resize(frame_.first_free_slot);
      frame_ = outer_frames_.back();
      outer_frames_.pop_back();
    }
  }

  size_t slot_count() const { return slots_.size(); }
  bool contains(const Ref<>* slot) const;
  void visit(RootVisitor& visitor);

 private:
  static constexpr size_t kFirstSweep = 64;

  struct Frame {
    size_t first_slot;
    size_t first_free_slot;
    size_t next_sweep;  // The number of slots at which the frame stops growing and looks for free ones.
  };

  Ref<>* add_to_large_frame(Ref<> object);

  std::deque<Ref<>> slots_;  // A deque never moves its elements.
  std::vector<Ref<>*> free_slots_;
  Frame frame_{0, 0, kFirstSweep};
  std::vector<Frame> outer_frames_;
};

}  // namespace dewar
