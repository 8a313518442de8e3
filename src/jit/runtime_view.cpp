#include "jit/runtime_view.h"

#include "jit/compilation_state.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "object/field_access.h"
#include "object/library.h"
#include "runtime/classes/loading.h"
#include "runtime/dispatch.h"

namespace dewar::jit {
namespace {

RootSet& compiler_roots() {
  [[clang::no_destroy]] static RootSet roots;
  return roots;
}

SlotValue slot_for(const Class& type) { return {SlotKind::Class, type.id()}; }

// The library relies on these being folded, and does not change them by reflection.
bool has_trusted_finals(const Class& holder) {
  if (holder.is_hidden || holder.is_record) return true;
  if (holder.loader != &boot_loader()) return false;
  const std::string_view name = holder.name->view();
  const std::string_view package = name.substr(0, name.rfind('/'));
  constexpr std::string_view kPackages[] = {"java/lang",
                                            "java/lang/invoke",
                                            "sun/invoke",
                                            "jdk/internal/reflect",
                                            "java/lang/foreign",
                                            "jdk/internal/foreign",
                                            "jdk/internal/foreign/layout",
                                            "jdk/internal/vm/vector"};
  return std::ranges::find(kPackages, package) != std::end(kPackages) ||
         (package == "java/util/concurrent/atomic" && name.contains("FieldUpdater$"));
}

bool stores_to(MethodBody& body, const Field& field) {
  for (u32 bci = 0; bci < body.bytecode.size();) {
    const Instruction instruction(body.bytecode, bci);
    if (instruction.opcode() == Bytecode::putstatic &&
        body.pool->member_at(instruction.pool_index()).name == field.name)
      return true;
    bci = instruction.next_bci();
  }
  return false;
}

// Before version 53 any method of a class may set its static finals, and some languages' compilers make use of that.
bool may_reassign(const Field& field) {
  constexpr u16 kFirstStrictVersion = 53;
  if (!field.access.is_static() || field.holder->definition->major_version >= kFirstStrictVersion) return false;
  constexpr u16 kExamined = Hints::kReassigned | Hints::kNeverReassigned;
  if (!field.hints.has(kExamined)) {
    const bool is_stored_to = std::ranges::any_of(field.holder->methods, [&](Method& method) {
      return method.name->view() != "<clinit>" && stores_to(method.body(), field);
    });
    const_cast<Field&>(field).hints.bits |= is_stored_to ? Hints::kReassigned : Hints::kNeverReassigned;
  }
  return field.hints.has(Hints::kReassigned);
}

}  // namespace

RuntimeView::~RuntimeView() {
  for (const auto& [bits, root] : roots_) compiler_roots().remove(root);
}

const Ref<>* RuntimeView::root_for(Ref<> object) {
  Ref<>*& root = roots_[object.bits()];
  if (root == nullptr) root = compiler_roots().add(object);
  return root;
}

void RuntimeView::assume(Assumption::Kind kind, SlotValue subject, SlotValue value) {
  for (const SlotValue& slot : {subject, value}) {
    if (slot.kind == SlotKind::Class) keep_alive(class_with_id(slot.bits));
    if (slot.kind == SlotKind::Method) keep_alive(*pointer_from_bits<Method>(slot.bits)->holder);
  }
  const RecordedAssumption assumption{kind, subject, value};
  if (std::ranges::find(assumptions, assumption) == assumptions.end()) assumptions.push_back(assumption);
}

void RuntimeView::keep_alive(const Class& type) {
  if (type.owner_in_use == nullptr) return;
  const SlotValue mirror{SlotKind::Object, bits_of_pointer(root_for(type.mirror()))};
  if (std::ranges::find(mortal_classes, mirror) == mortal_classes.end()) mortal_classes.push_back(mirror);
}

void RuntimeView::depend_on(Class& type) {
  keep_alive(type);
  if (is_portable() && std::ranges::find(classes, &type) == classes.end()) classes.push_back(&type);
}

bool RuntimeView::is_initialized(const Class& type) { return !is_portable() && type.is_initialized(); }

Class* RuntimeView::sole_class_of(Class& type) {
  if (type.is_array())
    return type.component->is_primitive() || sole_class_of(*type.component) == type.component ? &type : nullptr;
  if (type.access.is_final()) return &type;
  if (type.is_interface()) return nullptr;
  if (type.access.is_abstract()) {
    Class* concrete = type.sole_concrete_subtype;
    if (concrete == nullptr || concrete == &type) return nullptr;
    assume(Assumption::Kind::SoleConcreteSubtype, slot_for(type), slot_for(*concrete));
    return concrete;
  }
  if (type.has_subclasses) return nullptr;
  assume(Assumption::Kind::NoSubclasses, slot_for(type), slot_for(type));
  return &type;
}

Method* RuntimeView::sole_target_of(Class& receiver, Method& declared) {
  depend_on(receiver);
  if (dispatch_of(declared) == Dispatch::Virtual) {
    Method* target = receiver.vtable()[declared.vtable_index];
    if (target->access.is_final()) return target;
    if (!target->is_overridden && !target->access.is_abstract()) {
      const SlotValue subject{SlotKind::Method, bits_of_pointer(target)};
      assume(Assumption::Kind::NotOverridden, subject, subject);
      return target;
    }
  }
  Class* sole = sole_class_of(receiver);
  return sole != nullptr ? select_method(*sole, declared) : nullptr;
}

std::optional<Slot> RuntimeView::constant_field(const Field& field, Ref<> object) {
  if (is_portable()) return std::nullopt;
  Class& holder = *field.holder;
  if (field.access.is_static() ? !holder.is_initialized() : !object->type().is_subtype_of(holder)) return std::nullopt;
  const Slot value = load_value(object, field.offset, field.type, std::memory_order_acquire);
  if (&holder == lib::CallSite && field.offset == lib::CallSite_target.offset && !field.access.is_static()) {
    if (!value.ref()) return std::nullopt;
    assume(Assumption::Kind::CallSiteTarget, {SlotKind::Object, bits_of_pointer(root_for(object))},
           {SlotKind::Object, bits_of_pointer(root_for(value.ref()))});
    return value;
  }
  if (field.hints.has(Hints::kStable) && value.bits() != 0) return value;
  // System.in, out and err are final, yet set; and an old class file may set its finals anywhere.
  if (!field.access.is_final() || &holder == lib::System || may_reassign(field)) return std::nullopt;
  if (field.access.is_static() || has_trusted_finals(holder)) return value;
  return std::nullopt;
}

std::optional<Slot> RuntimeView::constant_element(Ref<Array> stable_array, i32 index) const {
  if (is_portable() || index < 0 || index >= stable_array->length) return std::nullopt;
  const BasicType type = stable_array->type().component->basic_type;
  const size_t offset = Array::elements_offset(size_of(type)) + size_t{size_of(type)} * index;
  const Slot value = load_value(stable_array, offset, type, std::memory_order_acquire);
  return value.bits() != 0 ? std::optional(value) : std::nullopt;
}

bool RuntimeView::is_immutable(const Field& field) {
  return field.access.is_final() && !field.access.is_static() && field.holder == lib::String;
}

Class* RuntimeView::trusted_class(const Class& context, std::string_view descriptor) {
  if (descriptor[0] == '[') {
    Class* component = trusted_class(context, descriptor.substr(1));
    return component != nullptr ? component->array_class.load() : nullptr;
  }
  if (descriptor[0] != 'L') return &primitive_class(basic_type_of(descriptor));
  const Symbol* name = Symbol::find(descriptor.substr(1, descriptor.find(';') - 1));
  if (name == nullptr) return nullptr;
  // No other loader can define a class in java.lang, whether or not this one has been asked for it.
  Class* type = find_loaded_class(name->view().starts_with("java/lang/") ? boot_loader() : *context.loader, name);
  // The verifier lets any object pass for an interface.
  return type != nullptr && !type->is_interface() ? type : nullptr;
}

bool RuntimeView::has_failed(MethodBody& body, i32 bci, Trap speculation) {
  const CompilationState* state = body.compilation;
  if (state == nullptr) return false;
  const std::lock_guard lock(compilation_state_lock());
  return std::ranges::find(state->failed_speculations, std::pair(bci, speculation)) != state->failed_speculations.end();
}

u32 RuntimeView::compiled_size(MethodBody& body) {
  const CompilationState* state = body.compilation;
  return state != nullptr ? state->code_size.load() : 0;
}

}  // namespace dewar::jit
