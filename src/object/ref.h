// A reference has one form everywhere: in objects, frames, registers and C++ variables.
//
// A Ref is valid only until the next point where objects may move, which is any call that takes a Thread&. Across such
// a call, keep the object in a Root (runtime/root.h) and pass it as a Handle.
#pragma once

#include <type_traits>

#include "object/address_space.h"

namespace dewar {

class Object;

template <typename T = Object>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  // `object` is not null.
  explicit Ref(const T* object)
      : bits_(static_cast<ReferenceBits>((reinterpret_cast<const u8*>(object) - heap_base) >> kReferenceShift)) {}
  template <typename U>
    requires std::is_convertible_v<U*, T*>
  Ref(Ref<U> other) : bits_(other.bits()) {}

  static Ref from_bits(ReferenceBits bits) { return __builtin_bit_cast(Ref, bits); }
  ReferenceBits bits() const { return bits_; }

  T* operator->() const { return reinterpret_cast<T*>(heap_base + (size_t{bits_} << kReferenceShift)); }
  T& operator*() const { return *operator->(); }
  explicit operator bool() const { return bits_ != 0; }
  template <typename U>
  bool operator==(Ref<U> other) const {
    return bits_ == other.bits();
  }

  // Unchecked.
  template <typename U>
  Ref<U> as() const {
    return Ref<U>::from_bits(bits_);
  }

 private:
  ReferenceBits bits_ = 0;
};

// Borrows a slot that the collector updates: a Root, a JNI handle, an argument in a frame or an entry of a RootSet.
template <typename T = Object>
class Handle {
 public:
  Handle() = default;
  Handle(std::nullptr_t) {}
  // A null `slot` reads as a null reference, as a null jobject does.
  explicit Handle(const Ref<>* slot) : slot_(slot != nullptr ? slot : &kNull) {}
  template <typename U>
    requires std::is_convertible_v<U*, T*>
  Handle(Handle<U> other) : slot_(other.slot()) {}

  Ref<T> get() const { return slot_->template as<T>(); }
  T* operator->() const { return get().operator->(); }
  explicit operator bool() const { return static_cast<bool>(*slot_); }
  const Ref<>* slot() const { return slot_; }

  // Unchecked.
  template <typename U>
  Handle<U> as() const {
    return Handle<U>(slot_);
  }

 private:
  static constexpr Ref<> kNull{};
  const Ref<>* slot_ = &kNull;
};

// What the collector passes to everything that holds references outside the heap.
class RootVisitor {
 public:
  // May change `slot`, which may be null. A slot must be visited at most once in a pass.
  virtual void visit(Ref<>& slot) = 0;

 protected:
  ~RootVisitor() = default;
};

}  // namespace dewar
