#include "runtime/classes/class_builder.h"

#include "base/text.h"
#include "classfile/annotations.h"
#include "classfile/bytecodes.h"
#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"
#include "object/supertypes.h"
#include "object/virtual_table.h"
#include "runtime/classes/class_loader.h"
#include "runtime/classes/library_classes.h"
#include "runtime/classes/options.h"

namespace dewar {
namespace {

constexpr std::pair<std::string_view, u16> kAnnotationHints[] = {
    {"Ljdk/internal/vm/annotation/ForceInline;", Hints::kForceInline},
    {"Ljdk/internal/vm/annotation/DontInline;", Hints::kDontInline},
    {"Ljdk/internal/vm/annotation/Hidden;", Hints::kHidden},
    {"Ljdk/internal/reflect/CallerSensitive;", Hints::kCallerSensitive},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", Hints::kLambdaForm},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", Hints::kChangesCurrentThread},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", Hints::kReservedStackAccess},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", Hints::kScoped},
    {"Ljdk/internal/vm/annotation/IntrinsicCandidate;", Hints::kIntrinsicCandidate},
    {"Ljdk/internal/vm/annotation/Stable;", Hints::kStable},
    {"Ljdk/internal/vm/annotation/Contended;", Hints::kContended},
};

constexpr std::pair<std::string_view, ClassKind> kSpecialKinds[] = {
    {"java/lang/Class", ClassKind::Mirror},
    {"jdk/internal/vm/StackChunk", ClassKind::StackChunk},
    {"java/lang/ref/SoftReference", ClassKind::SoftReference},
    {"java/lang/ref/WeakReference", ClassKind::WeakReference},
    {"java/lang/ref/FinalReference", ClassKind::FinalReference},
    {"java/lang/ref/PhantomReference", ClassKind::PhantomReference},
};

size_t vtable_capacity(const ClassPlan& plan) {
  const ClassFile& file = plan.file;
  const auto may_add_slot = [holder = file.class_access(), constants = file.constants()](const MemberInfo& method) {
    return needs_vtable_slot(holder, {method.access}, constants.utf8_at(method.name));
  };
  return (plan.super != nullptr ? plan.super->vtable_length : 0) + std::ranges::count_if(file.methods, may_add_slot);
}

class ClassBuilder {
 public:
  ClassBuilder(const ClassPlan& plan, Class& type)
      : plan_(plan), file_(plan.file), arena_(plan.owner.metadata), type_(type) {}

  void build() {
    describe_class();
    create_pool();
    create_definition();
    record_supertypes(type_, arena_);
    create_fields();
    create_methods();
    build_vtable(type_);
    lay_out_instance_fields(type_, referent_field());
    type_.has_finalizer = is_finalization_enabled && has_finalizer();
    type_.is_record = is_record();
  }

 private:
  bool is_boot_class(std::string_view name) const { return plan_.loader.is_boot() && type_.name->view() == name; }

  void describe_class() {
    type_.name =
        plan_.is_hidden
            ? Symbol::intern(std::string(plan_.name) + format("%c0x%016x", Class::kHiddenSuffixMark, type_.id()))
            : Symbol::intern(plan_.name);
    type_.basic_type = BasicType::Reference;
    type_.access = file_.class_access();
    type_.is_hidden = plan_.is_hidden;
    type_.super = plan_.super;
    type_.interfaces = arena_.copy(plan_.interfaces);
    type_.loader = &plan_.loader;
    type_.package = &ensure_package(plan_.loader, package_part(plan_.name));
    type_.kind = plan_.super != nullptr ? plan_.super->kind : ClassKind::Instance;
    for (const auto& [name, kind] : kSpecialKinds) {
      if (is_boot_class(name)) type_.kind = kind;
    }
  }

  void create_pool() {
    const ConstantTable table(file_.bytes.data(), arena_.copy(file_.constant_offsets));
    type_.pool =
        arena_.make<ConstantPool>(table, type_, arena_.make_array<ConstantPool::Resolution>(table.size()).data());
    // For a hidden class, this is the only way to name it.
    type_.pool->resolution_at(file_.this_class).store(&type_, std::memory_order_relaxed);
  }

  void create_definition() {
    type_.definition = arena_.make<ClassDefinition>();
    ClassDefinition& definition = *type_.definition;
    definition.class_file = file_.bytes;
    definition.attributes = file_.attributes;
    definition.arena = &arena_;
    definition.minor_version = file_.minor_version;
    definition.major_version = file_.major_version;
    definition.this_class = file_.this_class;
    definition.is_trusted = plan_.is_trusted;
  }

  void describe_member(Member& member, const MemberInfo& info, AccessFlags access) const {
    member.holder = &type_;
    member.name = type_.pool->symbol_at(info.name);
    member.descriptor = type_.pool->symbol_at(info.descriptor);
    member.attributes = info.attributes;
    member.access = access;
    if (!plan_.honours_annotations) return;
    const std::span annotations = Attributes(info.attributes).find(*type_.pool, "RuntimeVisibleAnnotations");
    if (annotations.empty()) return;
    for_each_annotation(annotations, *type_.pool, [&](std::string_view annotation) {
      for (const auto& [descriptor, hint] : kAnnotationHints) {
        if (descriptor == annotation) member.hints.bits |= hint;
      }
    });
  }

  void create_fields() {
    const auto injected =
        plan_.loader.is_boot() ? injected_fields_of(type_.name->view()) : std::vector<InjectedField>();
    type_.fields = arena_.make_array<Field>(file_.fields.size() + injected.size());
    Field* field = type_.fields.data();
    for (const MemberInfo& info : file_.fields) {
      describe_member(*field, info, ClassFile::field_access(info));
      field->type = basic_type_of(field->descriptor->view());
      field->size = size_of(field->type);
      ++field;
    }
    for (const InjectedField& extra : injected) inject(*field++, extra);
    type_.definition->field_index = MemberIndex(type_.fields, arena_);
  }

  // No class file can name it, for its descriptor is empty.
  void inject(Field& field, const InjectedField& injected) const {
    field.holder = &type_;
    field.name = Symbol::intern(injected.name);
    field.descriptor = Symbol::intern("");
    field.access.bits = AccessFlags::kPrivate;
    field.hints.bits = Hints::kInjected;
    field.type = injected.size == size_of(BasicType::Int) ? BasicType::Int : BasicType::Long;
    field.size = injected.size;
  }

  void create_methods() {
    type_.methods = arena_.make_array<Method>(file_.methods.size());
    for (u32 position = 0; const MemberInfo& info : file_.methods) {
      Method& method = *new (&type_.methods[position]) Method();
      describe_member(method, info, file_.method_access(info));
      describe_method(method);
      // The methods of one interface never collide, and the value is the same in every run.
      method.selector = type_.name->hash() + position++;
    }
    type_.definition->method_index = MemberIndex(type_.methods, arena_);
  }

  void describe_method(Method& method) const {
    const AccessFlags access = method.access;
    const Signature signature = signature_of(method.descriptor->view());
    method.argument_slots = signature.parameter_slots + (access.is_static() ? 0 : 1);
    method.return_type = signature.return_type;
    method.kind = access.is_native()     ? MethodKind::Native
                  : access.is_abstract() ? MethodKind::Abstract
                                         : MethodKind::Bytecode;
    if (type_.is_hidden) method.hints.bits |= Hints::kHidden;
    if (type_.is_interface() && !access.has(AccessFlags::kAbstract | AccessFlags::kStatic))
      type_.definition->declares_default_methods = true;
  }

  const Field* referent_field() const {
    if (!is_boot_class("java/lang/ref/Reference")) return nullptr;
    return type_.find_field(Symbol::intern("referent"), Symbol::intern("Ljava/lang/Object;"));
  }

  // An empty finaliser is not worth registering for, and is how a class cancels an inherited one.
  bool has_finalizer() const {
    static const NameAndType kFinalize{Symbol::intern("finalize"), Symbol::intern("()V")};
    const Method* own = type_.find_method(kFinalize.name, kFinalize.descriptor);
    if (own == nullptr || own->access.is_static()) return type_.super != nullptr && type_.super->has_finalizer;
    if (own->kind != MethodKind::Bytecode) return true;
    return static_cast<Bytecode>(CodeAttribute(own->attribute("Code")).bytecode[0]) != Bytecode::return_;
  }

  bool is_record() const {
    return type_.access.is_final() && type_.super != nullptr && type_.super->name->view() == "java/lang/Record" &&
           type_.attribute("Record").data() != nullptr;
  }

  const ClassPlan& plan_;
  const ClassFile& file_;
  MetadataArena& arena_;
  Class& type_;
};

}  // namespace

Class* build_class(const ClassPlan& plan) {
  Class* type = plan.owner.make_class(vtable_capacity(plan));
  if (type != nullptr) ClassBuilder(plan, *type).build();
  return type;
}

}  // namespace dewar
