// A loaded class, array class or primitive type. It lives in the class space, followed by its virtual table.
//
// This holds what running code and the collector need. The rest of the class file is behind `definition`.
#pragma once

#include "object/member.h"
#include "object/object.h"

namespace dewar {

class ClassLoader;
class MetadataOwner;
class Package;
class Thread;
struct ClassDefinition;

enum class ClassKind : u8 {
  Instance,
  Mirror,      // java.lang.Class, whose instances end with the static fields of the class that they stand for.
  StackChunk,  // Its instances end with `size` words, of which the first `sp` hold parked frames.
  SoftReference,
  WeakReference,
  FinalReference,
  PhantomReference,
  ObjectArray,
  PrimitiveArray,
  Primitive,
};

enum class ClassState : u8 { Loaded, Linked, BeingInitialized, Failed, Initialized };

// `count` adjacent reference fields.
struct ReferenceRun {
  u32 offset;
  u32 count;
};

// The interface methods that have been called on a class, and what each selected: an open-addressed table that starts
// at `selector & mask`, is never full, and is replaced to grow. An entry's target is written before its key.
struct DispatchTable {
  struct Entry {
    std::atomic<Method*> declared;
    Method* target;
  };
  Entry* entries() { return reinterpret_cast<Entry*>(this + 1); }

  u32 mask;
  u32 used;
};

class Class : Pinned {
 public:
  static constexpr u32 kDisplayDepth = 8;
  static constexpr char kHiddenSuffixMark = '+';  // In `name`, where Class.getName has a slash.

  ClassId id() const { return reinterpret_cast<const u8*>(this) - (heap_base + kClassSpaceOffset); }
  Method** vtable() { return reinterpret_cast<Method**>(this + 1); }
  Ref<> mirror() const { return *mirror_slot; }
  Handle<> mirror_handle() const { return Handle<>(mirror_slot); }

  bool is_array() const { return kind == ClassKind::ObjectArray || kind == ClassKind::PrimitiveArray; }
  bool is_primitive() const { return kind == ClassKind::Primitive; }
  bool is_interface() const { return access.is_interface(); }
  bool is_initialized() const { return state.load(std::memory_order_acquire) == ClassState::Initialized; }

  // Whether subtypes have this class in their display. If not, and it is no array, it is in their secondary supers.
  bool is_primary() const { return depth < kDisplayDepth; }

  // As for checkcast (JVMS 6.5).
  bool is_subtype_of(const Class& other) const {
    if (other.is_primary()) return display[other.depth] == other.id();
    return this == &other || is_secondary_subtype_of(other);
  }

  // The innermost component of an array class; otherwise this class.
  const Class& element_type() const;

  // Declared by this class itself, or null.
  Method* find_method(const Symbol* method_name, const Symbol* descriptor) const;
  Field* find_field(const Symbol* field_name, const Symbol* descriptor) const;

  // The contents of the class's attribute of that name, or null data if it has none.
  std::span<const u8> attribute(std::string_view attribute_name) const;

  // Tells a full collection that the class must stay.
  void note_use() const {
    if (owner_in_use != nullptr && !owner_in_use->load(std::memory_order_relaxed)) [[unlikely]]
      owner_in_use->store(true, std::memory_order_relaxed);
  }

  // As Class.getName gives it.
  std::string external_name() const;

  ClassId display[kDisplayDepth];  // The superclass at each depth, up to this class itself; then 0.
  ClassKind kind;
  u8 depth;              // 0 for Object; kDisplayDepth for interfaces, arrays, primitives and deeper classes.
  BasicType basic_type;  // Of a value of this type.
  u8 element_size;       // Of an array class; else 0.
  u32 instance_size;     // In bytes, aligned. Of an instance class only.
  std::span<const ReferenceRun> reference_fields;  // Inherited ones too, but not Reference.referent.

  std::atomic<bool>* owner_in_use;  // Null if the class can never be unloaded.

  // An open-addressed set, never full, probed upward from `secondary_hash(id) & secondary_mask`; 0 is empty. It has all
  // the supertypes, the class itself included, that are neither primary nor arrays.
  const ClassId* secondary_supers;
  u32 secondary_mask;
  static constexpr u32 kSecondaryHashFactor = 0x9e3779b1U;
  static constexpr u32 kSecondaryHashShift = 16;
  static u32 secondary_hash(ClassId id) { return (id * kSecondaryHashFactor) >> kSecondaryHashShift; }

  ClassId component_id;                        // Of an array class.
  std::atomic<DispatchTable*> dispatch_table;  // Never null.
  Ref<>* mirror_slot;
  std::atomic<Thread*> initializing_thread;
  std::atomic<ClassState> state;  // Arrays and primitives start Initialized.
  bool has_finalizer;
  bool is_hidden;
  bool is_record;
  AccessFlags access;
  u32 vtable_length;
  u32 mirror_size;             // In bytes, with the static fields.
  ReferenceRun static_fields;  // The references among them.

  const Symbol* name;  // "java/lang/String", "[I" or "int". A hidden class's has its suffix.
  Class* super;        // Object for interfaces and arrays; null for Object and primitives.
  Class* component;
  std::atomic<Class*> array_class;  // Null until asked for.
  std::span<Class*> interfaces;     // The direct ones.
  std::span<Field> fields;          // In class-file order, then the injected ones.
  std::span<Method> methods;        // In class-file order.
  ClassLoader* loader;              // Never null: the boot loader has one too.
  MetadataOwner* owner;             // The loader, but for a hidden class that can die before it.
  Package* package;
  ConstantPool* pool;           // Null for arrays and primitives,
  ClassDefinition* definition;  // and so is this.

  // The class hierarchy, guarded by hierarchy_lock().
  std::atomic<bool> has_subclasses;
  // Of an interface or abstract class: null if no loaded concrete class is its subtype, that class if there is one
  // alone, and this class itself if there are more.
  std::atomic<Class*> sole_concrete_subtype;

 private:
  bool is_secondary_subtype_of(const Class& other) const;
};

}  // namespace dewar
