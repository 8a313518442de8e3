// Calls: finding the target, deciding whether to inline it, and otherwise calling it.
#include "base/flags.h"
#include "jit/build/intrinsics.h"
#include "jit/build/method_builder.h"
#include "object/class_space.h"
#include "object/library.h"
#include "runtime/dispatch.h"

namespace dewar::jit {
namespace {

using Space = Access::Space;

// Sizes of bytecode. A trivial method is smaller than the call that it replaces.
constexpr u32 kTrivialSize = 12;
constexpr u32 kSmallSize = 40;
constexpr u32 kHotSize = 280;
// A callee whose own code is larger than this is not worth a second copy.
constexpr u32 kLargeCodeSize = 1600;
constexpr u32 kMaxDepth = 12;
constexpr u32 kMaxForcedDepth = 120;
// Deoptimisation pushes frames without checking for room.
constexpr u32 kLargestFrame = 300;
constexpr u32 kNodeBudget = 3000;
constexpr u32 kForcedNodeBudget = 25'000;
// Calls for each call of the root.
constexpr float kWarmFrequency = 0.02F;
constexpr float kHotFrequency = 0.25F;

// The share of a site's calls that makes a class worth testing for when there are too many to test them all.
constexpr float kCommonReceiverShare = 0.3F;

Range range_of_result(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return {0, 1};
    case BasicType::Byte: return {-128, 127};
    case BasicType::Char: return {0, 65535};
    default: return {};
  }
}

std::vector<Type> argument_types(const Method& method) {
  std::vector<Type> types;
  if (method.argument_slots > parameter_slots(method.descriptor->view())) types.push_back(Type::Ref);
  for (const std::string_view parameter : Parameters(method.descriptor->view()))
    types.push_back(type_of(basic_type_of(parameter)));
  return types;
}

// Folding can bring a constant handle to a call of another type, on a path that a type check keeps from ever running.
bool fits(const Method& primitive, const Method& target) {
  std::vector<Type> passed = argument_types(primitive);
  if (primitive.kind != MethodKind::InvokeBasic) passed.pop_back();
  return passed == argument_types(target) &&
         (primitive.return_type == BasicType::Void || type_of(primitive.return_type) == type_of(target.return_type));
}

}  // namespace

void MethodBuilder::build_invoke() {
  using enum dewar::Op;
  const dewar::Op op = op_of(cell());
  const CallSite* site = op >= call_virtual ? link_of(cell()).call_site : nullptr;
  Method& method = site != nullptr ? *site->call.method : *link_of(cell()).method;
  const u32 operand_count = method.argument_slots - (op == call_with_appendix ? 1 : 0);
  depth_ -= operand_count;
  const std::span<Node*> arguments = emit_.graph.arena.make_array<Node*>(method.argument_slots);
  std::copy_n(stack_top(), operand_count, arguments.begin());

  const Bytecode opcode = instruction_.opcode();
  if (opcode != Bytecode::invokestatic && opcode != Bytecode::invokedynamic) require_non_null(arguments[0]);
  if (method.access.is_static() && op != call_square_root) require_initialized(*method.holder);
  if (op == call_with_appendix) arguments.back() = emit_.object(*site->call.appendix);
  if (site != nullptr && site->call.dispatch != Dispatch::Direct) return invoke_virtual(method, arguments, site);
  if (site != nullptr && site->call.required_receiver != nullptr)
    test_subtype(arguments[0], *site->call.required_receiver, nullptr, nullptr);
  invoke(method, arguments);
}

void MethodBuilder::invoke_virtual(Method& declared, Arguments arguments, const CallSite* site) {
  if (dispatch_of(declared) == Dispatch::Direct) return invoke(declared, arguments);
  emit_.runtime.depend_on(*declared.holder);
  Class* required = site != nullptr ? site->call.required_receiver : nullptr;
  const ObjectType known = emit_.type_of(arguments[0]);
  Class* receiver = declared.holder;
  if (known.type != nullptr && known.type->is_subtype_of(*receiver)) receiver = known.type;
  if (!receiver->is_interface() && (required == nullptr || receiver->is_subtype_of(*required))) {
    Method* target = known.is_exact && receiver == known.type ? select_method(*receiver, declared)
                                                              : emit_.runtime.sole_target_of(*receiver, declared);
    if (target != nullptr) return invoke(*target, arguments);
  }
  if (site != nullptr && !known.is_exact && invoke_by_profile(declared, arguments, *site)) return;
  invoke_by_dispatch(declared, arguments, required);
}

// Tests for the classes that the site has seen. Returns false if the current position is left for all others.
bool MethodBuilder::invoke_by_profile(Method& declared, Arguments arguments, const CallSite& site) {
  const TypeProfile profile = site.receivers;
  const Class* known = emit_.type_of(arguments[0]).type;
  std::vector<std::pair<float, Class*>> seen;
  auto remaining = static_cast<float>(profile.others);
  for (u32 row = 0; row < TypeProfile::kRows && profile.classes[row] != 0; ++row) {
    Class* type = complete_class_with_id(profile.classes[row]);
    const auto is_a = [type](const Class* supertype) {
      return supertype == nullptr || type->is_subtype_of(*supertype);
    };
    if (type == nullptr || type->is_interface() || !is_a(known) || !is_a(declared.holder) ||
        !is_a(site.call.required_receiver))
      continue;
    seen.emplace_back(static_cast<float>(profile.counts[row]) + 1, type);
    remaining += seen.back().first;
  }
  std::ranges::sort(seen, std::greater{}, [](const auto& row) { return row.first; });
  const bool is_complete = profile.others == 0 && seen.size() <= 2 && context_.speculates;
  for (const auto& [count, type] : seen) {
    Method* target = select_method(*type, declared);
    if (target == nullptr ||
        (!is_complete && (count < kCommonReceiverShare * remaining || !should_inline(*target, arguments))))
      return false;
    const Test test{Condition::Equal, emit_.class_of(arguments[0]), emit_.class_id(*type)};
    if (is_complete && type == seen.back().second) {
      emit_.guard(test, Trap::Unreached, state_before());
      invoke(*target, arguments);
      return true;
    }
    const Position other = emit_.split(test, count / (remaining + 1));
    invoke(*target, arguments);
    emit_.here = other;
    remaining -= count;
  }
  return false;
}

void MethodBuilder::invoke_by_dispatch(Method& declared, Arguments arguments, Class* required) {
  // Selecting an interface's method checks for that interface, but not for one that inherits the method.
  if (required != nullptr && required != declared.holder) test_subtype(arguments[0], *required, nullptr, nullptr);
  if (dispatch_of(declared) == Dispatch::Interface)
    return call(Op::CallInterface, emit_.method(declared), declared, arguments);
  if (Intrinsics::expand_virtual(*this, declared, arguments)) return;
  call(Op::Call, load_virtual_method(arguments[0], declared), declared, arguments);
}

Node* MethodBuilder::load_virtual_method(Node* receiver, const Method& declared) {
  return load_from_class(BasicType::Long, emit_.class_of(receiver),
                         sizeof(Class) + declared.vtable_index * sizeof(Method*));
}

void MethodBuilder::invoke(Method& target, Arguments arguments) {
  if (!emit_.is_reachable()) return;
  if (target.kind >= MethodKind::InvokeBasic) return invoke_method_handle_primitive(target, arguments);
  if (Intrinsics::expand(*this, target, arguments)) return;
  should_inline(target, arguments) ? build_inlined(target, arguments)
                                   : call(Op::Call, emit_.method(target), target, arguments);
}

void MethodBuilder::invoke_method_handle_primitive(Method& primitive, Arguments arguments) {
  const auto field = [this](BasicType type, Node* object, u32 offset) {
    return emit_.load(type, {Space::Heap, object, static_cast<i32>(offset), kAnyAlias});
  };
  const MethodKind kind = primitive.kind;
  if (kind == MethodKind::LinkToNative) {
    const Ref<> entry_point = Emitter::object_in(arguments.back());
    if (!entry_point) return call(Op::Call, emit_.method(primitive), primitive, arguments);
    // The stub lives as long as its entry point does.
    emit_.append({.op = Op::KeepAlive}, {arguments.back()});
    return call(Op::Call, emit_.method(downcall_of(entry_point)), primitive, arguments.first(arguments.size() - 1));
  }
  Node* member = arguments.back();
  if (kind == MethodKind::InvokeBasic) {
    const Ref<> handle = Emitter::object_in(arguments[0]);
    const Ref<> entry = handle ? lib::LambdaForm_vmentry.get(lib::MethodHandle_form.get(handle)) : nullptr;
    member = entry
                 ? emit_.object(entry)
                 : field(BasicType::Reference, field(BasicType::Reference, arguments[0], lib::MethodHandle_form.offset),
                         lib::LambdaForm_vmentry.offset);
  } else if (kind != MethodKind::LinkToStatic) {
    require_non_null(arguments[0]);
  }
  const Arguments passed = kind == MethodKind::InvokeBasic ? arguments : arguments.first(arguments.size() - 1);
  const bool dispatches = kind == MethodKind::LinkToVirtual || kind == MethodKind::LinkToInterface;
  if (const Ref<> name = Emitter::object_in(member)) {
    Method& target = method_of_member_name(name);
    if (fits(primitive, target)) return dispatches ? invoke_virtual(target, passed, nullptr) : invoke(target, passed);
  }
  if (dispatches) return call(Op::Call, emit_.method(primitive), primitive, arguments);
  call(Op::Call, field(BasicType::Long, member, lib::MemberName_target.offset), primitive, passed);
}

void MethodBuilder::call(Op op, Node* callee, const Method& signature, Arguments arguments) {
  if (!emit_.is_reachable()) return;
  std::vector<Node*> inputs{callee};
  inputs.insert(inputs.end(), arguments.begin(), arguments.end());
  Node* result = emit_.append({.op = op,
                               .type = type_of(signature.return_type),
                               .state = state_in_call(),
                               .range = range_of_result(signature.return_type)},
                              inputs);
  if (result->type == Type::Ref)
    Emitter::declare(result, *signature.holder, return_descriptor(signature.descriptor->view()));
  catch_exceptions_of_call();
  defer_with(result);
}

Node* MethodBuilder::call_leaf(Type result, const void* function, std::initializer_list<Node*> arguments,
                               Alias writes) {
  std::vector<Node*> inputs{emit_.function(function)};
  inputs.insert(inputs.end(), arguments);
  return emit_.append({.op = Op::CallLeaf, .type = result, .access = {.alias = writes}}, inputs);
}

bool MethodBuilder::should_inline(Method& target, Arguments arguments) {
  if (target.kind != MethodKind::Bytecode || target.hints.has(Hints::kDontInline) || !flags::Inline) return false;
  // Its caller might keep the old value of Thread.currentThread.
  if (target.hints.has(Hints::kChangesCurrentThread) &&
      !emit_.graph.body->method->hints.has(Hints::kChangesCurrentThread))
    return false;
  MethodBody& body = target.body();
  if (body.cells == nullptr) return false;  // It has never run, so nothing in it is linked.

  u32 depth = 0;
  u32 recursion = 0;
  for (const MethodBuilder* builder = this; builder != nullptr; builder = builder->caller_) {
    ++depth;
    recursion += &builder->body_ == &body ? 1 : 0;
  }
  const size_t size = body.bytecode.size();
  const u32 nodes = emit_.graph.node_count;
  if (u32{body.max_locals} + body.max_stack > kLargestFrame || depth > kMaxForcedDepth || nodes > kForcedNodeBudget)
    return false;
  if (target.hints.has(Hints::kForceInline)) {
    // A lambda form is worth inlining only for a known handle; the same form may then serve at several depths.
    if (recursion > 1 && !(target.hints.has(Hints::kLambdaForm) && !arguments.empty() && arguments[0]->is_object()))
      return false;
  } else if (recursion > 1 || (size > kTrivialSize && (inlining_depth_ >= kMaxDepth || nodes > kNodeBudget))) {
    return false;
  } else if (size > kTrivialSize) {
    const float frequency = emit_.frequency();
    if (frequency < kWarmFrequency || size > (frequency >= kHotFrequency ? kHotSize : kSmallSize)) return false;
    if (RuntimeView::compiled_size(body) > kLargeCodeSize || (recursion > 0 && size > kSmallSize)) return false;
  }
  return context_.flow_of(body).is_supported();
}

void MethodBuilder::build_inlined(Method& target, Arguments arguments) {
  MethodBody& body = target.body();
  MethodBuilder callee(context_, body, context_.flow_of(body), this);
  callee.caller_state_ = state_in_call();
  if (!target.access.is_static() && !target.holder->is_interface()) emit_.learn_type(arguments[0], {target.holder});
  callee.enter_method(arguments);
  for (const Return& each : callee.returns_) {
    emit_.here = each.position;
    defer_with(each.value);
  }
}

}  // namespace dewar::jit
