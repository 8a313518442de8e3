// A first-in, first-out queue whose links are in its elements, so that it allocates nothing and can drop any element.
#pragma once

namespace dewar {

template <typename T>
struct QueueLinks {
  T* previous = nullptr;
  T* next = nullptr;
};

// T derives from QueueLinks<T>.
template <typename T>
class LinkedQueue {
 public:
  void push(T& element) {
    element.previous = last_;
    element.next = nullptr;
    (last_ != nullptr ? last_->next : first_) = &element;
    last_ = &element;
  }

  void remove(T& element) {
    (element.previous != nullptr ? element.previous->next : first_) = element.next;
    (element.next != nullptr ? element.next->previous : last_) = element.previous;
  }

  // Null if it is empty.
  T* pop() {
    T* element = first_;
    if (element != nullptr) remove(*element);
    return element;
  }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
};

}  // namespace dewar
