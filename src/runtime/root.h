// A local variable that the collector sees. Roots nest like the scopes that hold them.
#pragma once

#include "runtime/threads/thread.h"

namespace dewar {

class RootBase : Pinned {
 public:
  RootBase(Thread& thread, Ref<> value) : slot(value), previous(thread.roots), thread_(thread) { thread.roots = this; }
  ~RootBase() { thread_.roots = previous; }

  Ref<> slot;
  RootBase* const previous;

 private:
  Thread& thread_;
};

template <typename T = Object>
class Root : RootBase {
 public:
  explicit Root(Thread& thread, Ref<T> value = nullptr) : RootBase(thread, value) {}

  Ref<T> get() const { return slot.template as<T>(); }
  void set(Ref<T> value) { slot = value; }
  T* operator->() const { return get().operator->(); }
  explicit operator bool() const { return static_cast<bool>(slot); }

  template <typename U>
    requires std::is_convertible_v<T*, U*>
  operator Handle<U>() const {
    return Handle<U>(&slot);
  }
};

template <typename T>
Root(Thread&, Ref<T>) -> Root<T>;

}  // namespace dewar
