// checkcast, instanceof and the check on storing into an array, as loads and tests.
#include "jit/build/method_builder.h"
#include "jit/leaf_functions.h"
#include "object/class_space.h"
#include "object/library.h"

namespace dewar::jit {
namespace {

constexpr float kUsually = 0.995F;

float probability_of_subtype(const TypeProfile* profile, const Class& type) {
  if (profile == nullptr) return 0.5F;
  float passed = 0.5F + static_cast<float>(profile->others) / 2;
  float total = 1 + static_cast<float>(profile->others);
  for (u32 row = 0; row < TypeProfile::kRows && profile->classes[row] != 0; ++row) {
    total += static_cast<float>(profile->counts[row]);
    const Class* seen = complete_class_with_id(profile->classes[row]);
    if (seen != nullptr && seen->is_subtype_of(type)) passed += static_cast<float>(profile->counts[row]);
  }
  return passed / total;
}

bool are_disjoint(const ObjectType& known, const Class& type) {
  if (known.type == nullptr) return false;
  return known.is_exact || (known.type->is_primary() && type.is_primary() && !type.is_subtype_of(*known.type));
}

}  // namespace

Node* MethodBuilder::load_from_class(BasicType type, Node* class_id, size_t offset) {
  return emit_.load(type, {Access::Space::Class, class_id, static_cast<i32>(offset), kImmutable});
}

void MethodBuilder::rejoin(std::vector<Position>& positions) {
  positions.push_back(emit_.here);
  std::erase_if(positions, [](const Position& position) { return position.block == nullptr; });
  if (positions.size() > 1) return emit_.merge(positions);
  if (!positions.empty()) emit_.here = positions[0];
}

// With no list of failures, a failure is an exception that the interpreter is left to throw.
void MethodBuilder::require_or_fail(Test test, std::vector<Position>* failures, float probability) {
  if (failures == nullptr) return emit_.guard(test, Trap::Exception, state_before());
  const Position failure = emit_.split(test, probability);
  if (failure.block != nullptr) failures->push_back(failure);
}

// `object` is not null.
void MethodBuilder::test_subtype(Node* object, Class& type, const TypeProfile* profile,
                                 std::vector<Position>* failures) {
  emit_.runtime.depend_on(type);
  const ObjectType known = emit_.type_of(object);
  if (&type == lib::Object || (known.type != nullptr && known.type->is_subtype_of(type))) return;
  const float probability = probability_of_subtype(profile, type);
  const auto require_equal = [&](Node* left, Node* right) {
    require_or_fail({Condition::Equal, left, right}, failures, probability);
  };
  if (are_disjoint(known, type)) return require_equal(emit_.i32_constant(0), emit_.i32_constant(1));

  Node* actual = emit_.class_of(object);
  Node* wanted = emit_.class_id(type);
  if (Class* sole = emit_.runtime.sole_class_of(type)) return require_equal(actual, emit_.class_id(*sole));
  // The one class that has been seen is quicker to test for, and says more about the object.
  Class* seen = profile != nullptr && profile->classes[1] == 0 ? complete_class_with_id(profile->classes[0]) : nullptr;
  if (seen != nullptr && context_.speculates && !has_failed(Trap::Type) &&
      (failures == nullptr || !type.is_primary())) {
    emit_.guard({Condition::Equal, actual, emit_.class_id(*seen)}, Trap::Type, state_before());
    return require_equal(emit_.i32_constant(seen->is_subtype_of(type) ? 1 : 0), emit_.i32_constant(1));
  }
  if (type.is_primary()) {
    require_equal(load_from_class(BasicType::Int, actual, offsetof(Class, display) + type.depth * sizeof(ClassId)),
                  wanted);
  } else if (type.component == lib::Object) {
    require_equal(load_from_class(BasicType::Byte, actual, offsetof(Class, kind)),
                  emit_.i32_constant(static_cast<i32>(ClassKind::ObjectArray)));
  } else if (type.is_array()) {
    // Arrays are subtypes as their components are.
    std::vector<Position> passes{emit_.split({Condition::NotEqual, actual, wanted}, 0.5F)};
    require_equal(load_from_class(BasicType::Byte, actual, offsetof(Class, kind)),
                  emit_.i32_constant(static_cast<i32>(ClassKind::ObjectArray)));
    test_subtype_dynamically(load_from_class(BasicType::Int, actual, offsetof(Class, component_id)),
                             emit_.class_id(*type.component), failures);
    rejoin(passes);
  } else {
    Node* hash = emit_.runtime.is_portable()
                     ? emit_.binary(BinaryOp::Shr,
                                    emit_.binary(BinaryOp::Mul, wanted, static_cast<i32>(Class::kSecondaryHashFactor)),
                                    Class::kSecondaryHashShift)
                     : emit_.i32_constant(static_cast<i32>(Class::secondary_hash(type.id())));
    Node* found = emit_.append({.op = Op::HasSecondary, .type = Type::I32}, {actual, wanted, hash});
    require_or_fail({Condition::NotEqual, found, emit_.i32_constant(0)}, failures, probability);
  }
  emit_.learn_type(object, {&type});
}

void MethodBuilder::test_subtype_dynamically(Node* subtype, Node* supertype, std::vector<Position>* failures) {
  std::vector<Position> passes{emit_.split({Condition::NotEqual, subtype, supertype}, 0.5F)};
  const Class* known = Emitter::class_in(supertype);
  Node* depth = known != nullptr ? emit_.i32_constant(known->depth)
                                 : load_from_class(BasicType::Byte, supertype, offsetof(Class, depth));
  const Position secondary = emit_.split({Condition::Less, depth, emit_.i32_constant(Class::kDisplayDepth)}, kUsually);
  Node* ancestor =
      emit_.load(BasicType::Int, {Access::Space::Class, subtype, offsetof(Class, display), kAnyAlias, depth, 2});
  require_or_fail({Condition::Equal, ancestor, supertype}, failures, kUsually);
  passes.push_back(std::exchange(emit_.here, secondary));
  Node* result = call_leaf(Type::I32, leaf::address_of(leaf::is_subtype), {subtype, supertype});
  require_or_fail({Condition::NotEqual, result, emit_.i32_constant(0)}, failures, kUsually);
  rejoin(passes);
}

// Returns where the object is null, if that has been seen; the current position is where it is not.
Position MethodBuilder::split_off_null(Node* object, const TypeProfile* profile) {
  Test test = emit_.is_non_null(object);
  if (profile == nullptr || profile->saw_null || !context_.speculates || emit_.decide(test))
    return emit_.split(test, 0.8F);
  emit_.guard(test, Trap::Unreached, state_before());
  return {};
}

void MethodBuilder::check_cast(Node* object, Class& type, const TypeProfile* profile) {
  const Class* known = emit_.type_of(object).type;
  if (&type == lib::Object || (known != nullptr && known->is_subtype_of(type))) return;
  std::vector<Position> passes{split_off_null(object, profile)};
  std::vector<Position> failures;
  test_subtype(object, type, profile, has_failed(Trap::Exception) ? &failures : nullptr);
  passes.push_back(std::exchange(emit_.here, {}));
  rejoin(failures);
  throw_from_runtime(RuntimeFunction::ThrowClassCast, {object, emit_.class_id(type)});
  rejoin(passes);
  emit_.learn_type(object, {&type});
}

void MethodBuilder::instance_of(Node* object, Class& type, const TypeProfile* profile) {
  std::vector<Position> failures{split_off_null(object, profile)};
  test_subtype(object, type, profile, &failures);
  defer_with(emit_.i32_constant(1));
  rejoin(failures);
  defer_with(emit_.i32_constant(0));
}

void MethodBuilder::build_type_check() {
  const bool is_cast = instruction_.opcode() == Bytecode::checkcast;
  Node* object = pop();
  if (op_of(cell()) == dewar::Op::link) {
    // The instruction has met only null, which needs no class.
    emit_.guard(emit_.is_null(object), Trap::Unreached, state_before());
    return push(is_cast ? emit_.null() : emit_.i32_constant(0));
  }
  const TypeSite& site = *link_of(cell()).type_site;
  const TypeProfile profile = site.operands;
  if (!is_cast) return instance_of(object, *site.type, &profile);
  check_cast(object, *site.type, &profile);
  push(object);
}

void MethodBuilder::check_array_store(Node* array, Node* value) {
  if (value->is_constant(0)) return;
  // An array most often has exactly the class that it is declared with.
  ObjectType known = emit_.type_of(array);
  Class* expected = known.type != nullptr && known.type->kind == ClassKind::ObjectArray ? known.type : nullptr;
  if (expected != nullptr && !known.is_exact && emit_.runtime.sole_class_of(*expected) == nullptr) {
    if (has_failed(Trap::Type) || !context_.speculates) {
      expected = nullptr;
    } else {
      emit_.guard({Condition::Equal, emit_.class_of(array), emit_.class_id(*expected)}, Trap::Type, state_before());
    }
  }
  if (expected != nullptr) {
    const Class* value_class = emit_.type_of(value).type;
    if (expected->component == lib::Object ||
        (value_class != nullptr && value_class->is_subtype_of(*expected->component)))
      return;
  }
  std::vector<Position> passes{split_off_null(value, nullptr)};
  if (expected != nullptr) {
    test_subtype(value, *expected->component, nullptr, nullptr);
  } else {
    Node* component = load_from_class(BasicType::Int, emit_.class_of(array), offsetof(Class, component_id));
    test_subtype_dynamically(emit_.class_of(value), component, nullptr);
  }
  rejoin(passes);
}

}  // namespace dewar::jit
