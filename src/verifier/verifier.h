// Verification by type checking (JVMS 4.10.1), with the static constraints of JVMS 4.9.1.
//
// The verifier knows only a class file and the answers of a Hierarchy, so its verdict holds for as long as those
// answers do. It asks what HotSpot's verifier asks and no more, because each question may load a class.
#pragma once

#include "base/result.h"
#include "classfile/class_file.h"

namespace dewar::verifier {

struct MemberName {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
};

// What the verifier needs to know of other classes. Names are in internal form, and are never those of arrays.
class Hierarchy {
 public:
  // Stands for the class being verified if that is hidden, since no name leads to it.
  static constexpr std::string_view kHiddenSelf = "";

  virtual Result<bool> is_interface(std::string_view name) = 0;
  virtual Result<bool> is_subclass(std::string_view name, std::string_view ancestor) = 0;
  // Whether the holder is a superclass of the class being verified, and lookup there finds a protected member of
  // another run-time package (JVMS 4.10.1.8).
  virtual Result<bool> is_protected_elsewhere(const MemberName& member) = 0;

 protected:
  ~Hierarchy() = default;
};

struct Rejection {
  enum class Kind : u8 {
    Unverifiable,  // VerifyError
    Malformed,     // ClassFormatError
    Unanswered,    // The Hierarchy failed, and knows why.
  };

  Kind kind = Kind::Unanswered;
  std::string message;
};

// `file` has passed check_format.
std::expected<void, Rejection> verify(const ClassFile& file, bool is_hidden, Hierarchy& hierarchy);

}  // namespace dewar::verifier
