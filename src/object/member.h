// Fields and methods. They live as long as their class, and never move.
#pragma once

#include <atomic>
#include <span>
#include <string>

#include "classfile/access_flags.h"
#include "classfile/descriptor.h"
#include "classfile/symbol.h"

namespace dewar {

class Class;
class ConstantPool;
class Method;
class ReferenceMaps;
union Cell;
struct CompilationState;

// The JDK's internal annotations that the VM honours, in classes of the boot and platform loaders.
struct Hints {
  enum : u16 {
    kForceInline = 1 << 0,
    kDontInline = 1 << 1,
    kHidden = 1 << 2,  // Also set on every method of a hidden class.
    kCallerSensitive = 1 << 3,
    kLambdaForm = 1 << 4,  // @LambdaForm.Compiled
    kChangesCurrentThread = 1 << 5,
    kReservedStackAccess = 1 << 6,
    kScoped = 1 << 7,
    kIntrinsicCandidate = 1 << 8,
    kStable = 1 << 9,
    kContended = 1 << 10,
    kInjected = 1 << 11,  // A field that the VM adds, unseen by reflection and resolution.
                          // Whether a static final field is set outside its initialiser, once the compiler has looked.
    kReassigned = 1 << 14,
    kNeverReassigned = 1 << 15,
  };

  bool has(u16 hints) const { return (bits & hints) != 0; }

  u16 bits = 0;
};

class Member : Pinned {
 public:
  // The contents of the member's attribute of that name, or null data if it has none.
  std::span<const u8> attribute(std::string_view attribute_name) const;

  Class* holder;
  const Symbol* name;
  const Symbol* descriptor;
  const u8* attributes;  // Its attributes_count in the class file, or null if it has no place there.
  AccessFlags access;
  Hints hints;
};

class Field : public Member {
 public:
  // Whether neither reflection nor method handles may set it: static finals, and finals of records and hidden classes.
  bool is_trusted_final() const;

  u32 offset;  // In the instance, or for a static field in the holder's mirror.
  BasicType type;
  u8 size;  // In bytes, and also its alignment.
};

struct ExceptionHandler {
  u16 start_bci;
  u16 end_bci;
  u16 handler_bci;
  u16 catch_type;  // A pool index, or 0 for any.
};

// One version of a method's code, with what was learnt by running it. Frames and compiled code refer to the body, so
// that the method can be given another.
class MethodBody : Pinned {
 public:
  // -1 if unknown.
  i32 line_number_at(u32 bci) const;

  Method* method;
  ConstantPool* pool;
  std::span<const u8> bytecode;  // Empty for a native or abstract method.
  std::span<const ExceptionHandler> handlers;
  u16 max_locals;  // At least the method's argument slots.
  u16 max_stack;

  // The rest starts as zero, and is filled in as the method runs.
  i32 heat_budget;  // Calls and loop iterations count it down; see jit/policy.h.
  u32 invocations;
  std::atomic<Cell*> cells;
  std::atomic<ReferenceMaps*> reference_maps;
  std::atomic<CompilationState*> compilation;
};

enum class MethodKind : u8 {
  Bytecode,
  Native,
  Abstract,
  // The signature-polymorphic primitives of MethodHandle. Resolution makes one Method for each basic descriptor.
  InvokeBasic,
  LinkToVirtual,
  LinkToStatic,
  LinkToSpecial,
  LinkToInterface,
  LinkToNative,
};

// Where calls from compiled code go while a method has no compiled code. Set before any class is loaded.
inline const u8* interpreter_entry_point = nullptr;

class Method : public Member {
 public:
  static constexpr i32 kNoVtableIndex = -1;

  // Every kind of method has one, decoded on first use. Takes at most a leaf lock, and never collects.
  MethodBody& body() {
    MethodBody* body = current_body.load(std::memory_order_acquire);
    return body != nullptr ? *body : decode_body();
  }

  bool is_constructor() const { return name->view() == "<init>"; }
  // As in "java.lang.String.charAt(I)C".
  std::string qualified_name() const;
  // As in HotSpot's messages: "char java.lang.String.charAt(int)".
  std::string external_name() const;

  // Methods of interfaces, and those that are static, private or constructors, have none. A final method may have none.
  i32 vtable_index = kNoVtableIndex;
  std::atomic<const u8*> entry = interpreter_entry_point;
  std::atomic<MethodBody*> current_body;
  std::atomic<void*> native_binding;  // Belongs to the code that calls native methods.
  u32 selector;                       // Distinguishes interface methods: the hash that DispatchTable uses.
  u8 argument_slots;                  // With the receiver.
  BasicType return_type;
  MethodKind kind;
  std::atomic<bool> is_overridden;  // By some loaded class, directly or not; meaningless for interface methods.

 private:
  MethodBody& decode_body();
};

}  // namespace dewar
