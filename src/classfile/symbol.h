// An interned name or descriptor, in the class file's modified UTF-8. Equal text means the same Symbol, so pointers
// are compared. Symbols are never freed.
#pragma once

#include <string_view>

#include "base/types.h"

namespace dewar {

class Symbol : Pinned {
 public:
  // Both are safe on any thread, in any state.
  static const Symbol* intern(std::string_view text);
  static const Symbol* find(std::string_view text);

  std::string_view view() const { return {c_str(), length_}; }
  const char* c_str() const { return reinterpret_cast<const char*>(this + 1); }
  u32 hash() const { return hash_; }

 private:
  friend class SymbolTable;
  Symbol(u32 hash, u32 length) : hash_(hash), length_(length) {}

  u32 hash_;
  u32 length_;
};

}  // namespace dewar
