// The compiler's window on whatever can change: the class hierarchy, initialisation, and the contents of the heap.
// An answer that could stop being true is recorded as an assumption, which the code object carries.
//
// It is used by a managed thread that does not poll, so objects stay put while the graph is built.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "gc/root_set.h"
#include "object/class.h"
#include "object/slot.h"
#include "runtime/code/code_object.h"

namespace dewar::jit {

// What a slot will hold: a ClassId, a pointer, or for an object the address of a root.
struct SlotValue {
  bool operator==(const SlotValue&) const = default;

  SlotKind kind;
  u64 bits;
};

struct RecordedAssumption {
  bool operator==(const RecordedAssumption&) const = default;

  Assumption::Kind kind;
  SlotValue subject;
  SlotValue value;
};

class RuntimeView : Pinned {
 public:
  // Portable code relies on nothing that another run of the program might have otherwise.
  enum class Audience : u8 { ThisRun, AnyRun };

  explicit RuntimeView(Audience audience) : audience_(audience) {}
  ~RuntimeView();

  bool is_portable() const { return audience_ == Audience::AnyRun; }

  // A root for a non-null object; the same one each time.
  const Ref<>* root_for(Ref<> object);

  bool is_initialized(const Class& type);

  // The only class that an instance of `type` can have, or null.
  Class* sole_class_of(Class& type);
  // What a virtual call of `declared` reaches for every subtype of `receiver`, or null.
  Method* sole_target_of(Class& receiver, Method& declared);

  // The value of a field that will not change, of `object` or for a static field of its class.
  std::optional<Slot> constant_field(const Field& field, Ref<> object);
  std::optional<Slot> constant_element(Ref<Array> stable_array, i32 index) const;
  // Whether the field keeps its value once the constructor has run.
  static bool is_immutable(const Field& field);

  // The class that a field descriptor names in `context`, if it is loaded and values can be trusted to have it.
  static Class* trusted_class(const Class& context, std::string_view descriptor);

  static bool has_failed(MethodBody& body, i32 bci, Trap speculation);
  static u32 compiled_size(MethodBody& body);

  // Code is only as good as the layouts and the bytecode that it was made from.
  void depend_on(Class& type);
  // The class outlasts the compilation, and the code does not outlast the class.
  void keep_alive(const Class& type);

  std::vector<RecordedAssumption> assumptions;
  std::vector<Class*> classes;
  std::vector<SlotValue> mortal_classes;  // Their mirrors.

 private:
  void assume(Assumption::Kind kind, SlotValue subject, SlotValue value);

  Audience audience_;
  std::unordered_map<ReferenceBits, Ref<>*> roots_;
};

}  // namespace dewar::jit
