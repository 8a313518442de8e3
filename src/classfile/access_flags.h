// The access_flags of a class, field or method (JVMS 4.1, 4.5, 4.6).
#pragma once

#include "base/types.h"

namespace dewar {

struct AccessFlags {
  static constexpr u16 kPublic = 0x1, kPrivate = 0x2, kProtected = 0x4, kStatic = 0x8, kFinal = 0x10;
  static constexpr u16 kSynchronized = 0x20, kSuper = 0x20, kVolatile = 0x40, kBridge = 0x40, kTransient = 0x80;
  static constexpr u16 kVarargs = 0x80, kNative = 0x100, kInterface = 0x200, kAbstract = 0x400, kStrict = 0x800;
  static constexpr u16 kSynthetic = 0x1000, kAnnotation = 0x2000, kEnum = 0x4000, kModule = 0x8000;

  bool has(u16 flags) const { return (bits & flags) != 0; }
  bool is_public() const { return has(kPublic); }
  bool is_private() const { return has(kPrivate); }
  bool is_protected() const { return has(kProtected); }
  bool is_static() const { return has(kStatic); }
  bool is_final() const { return has(kFinal); }
  bool is_synchronized() const { return has(kSynchronized); }
  bool is_volatile() const { return has(kVolatile); }
  bool is_native() const { return has(kNative); }
  bool is_interface() const { return has(kInterface); }
  bool is_abstract() const { return has(kAbstract); }

  u16 bits = 0;
};

}  // namespace dewar
