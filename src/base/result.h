// A function that returns a Result may throw a Java exception. The exception itself waits on the thread, where the
// collector sees it; the Result says only that there is one.
#pragma once

#include <utility>

namespace dewar {

// Converts to a failed Result of any type.
struct [[nodiscard]] Thrown {};

template <typename T>
class [[nodiscard]] Result {
 public:
  Result(Thrown) {}
  template <typename U = T>
    requires std::is_convertible_v<U, T>
  Result(U&& value) : value_(std::forward<U>(value)), ok_(true) {}

  bool ok() const { return ok_; }
  T value() const& { return value_; }
  T value() && { return std::move(value_); }

 private:
  T value_{};
  bool ok_ = false;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown) : ok_(false) {}

  bool ok() const { return ok_; }
  void value() const {}

 private:
  bool ok_ = true;
};

}  // namespace dewar

// The value of a Result, or else an early return that passes the exception up.
#define TRY(...)                       \
  ({                                   \
    auto try_result = (__VA_ARGS__);   \
    if (!try_result.ok()) [[unlikely]] \
      return ::dewar::Thrown{};        \
    std::move(try_result).value();     \
  })
