// Turns an instruction that names a constant-pool entry into one that has the answer.
#include "interpreter/cells.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"

namespace dewar {
namespace {

class Quickener {
 public:
  Quickener(Thread& thread, MethodBody& body, u32 bci)
      : thread_(thread),
        body_(body),
        instruction_(body.bytecode, bci),
        pc_(cells_of(body) + bci),
        link_(link_of(pc_)) {}

  Result<void> run() {
    using enum Bytecode;
    const Bytecode opcode = instruction_.opcode();
    if (in_range(opcode, ldc, ldc2_w)) return constant();
    if (in_range(opcode, getstatic, putfield)) return field();
    if (instruction_.is_invoke()) return call();
    Class* type = TRY(resolve_class(thread_, *body_.pool, instruction_.pool_index()));
    if (opcode == new_) return instance(*type);
    if (opcode == checkcast || opcode == instanceof) {
      link_.type_site = make(TypeSite{type});
      return become(static_cast<Op>(opcode));
    }
    link_.type = opcode == anewarray ? TRY(array_class_of(thread_, *type)) : type;
    if (opcode == multianewarray) pc_[2].count = instruction_.dimensions();
    return become(static_cast<Op>(opcode));
  }

 private:
  template <typename Site>
  Site* make(const Site& site) {
    return new (allocate_metadata(*body_.method->holder, sizeof site)) Site(site);
  }

  Result<void> become(Op op) {
    std::atomic_ref(pc_->op).store(static_cast<u16>(op), std::memory_order_release);
    return {};
  }

  Result<void> constant() {
    const LinkedConstant constant = TRY(resolve_constant(thread_, *body_.pool, instruction_.pool_index()));
    const BasicType type = constant_type_at(*body_.pool, instruction_.pool_index());
    if (type == BasicType::Reference) {
      link_.reference = constant.reference;
      return become(Op::ldc_reference);
    }
    link_.primitive = constant.primitive;
    return become(Op::ldc_primitive);
  }

  Result<void> field() {
    const Bytecode opcode = instruction_.opcode();
    Field& field = *TRY(link_field(thread_, body_, instruction_.pool_index(), opcode));
    link_.field = &field;
    const bool follows_short_load = std::exchange(pc_[2].word, static_cast<i32>(field.offset)) == kFollowsShortLoad;
    const bool is_volatile = field.access.is_volatile();
    if (follows_short_load && size_of(field.type) == 4 && !is_volatile)
      std::atomic_ref(pc_[-1].op).store(static_cast<u16>(Op::load_and_get_word), std::memory_order_release);
    switch (opcode) {
      case Bytecode::getstatic:
        return become(field.holder->is_initialized() && size_of(field.type) == 4 && !is_volatile ? Op::getstatic_word
                                                                                                 : Op::getstatic_any);
      case Bytecode::putstatic: return become(Op::putstatic_any);
      case Bytecode::getfield: return become(is_volatile ? Op::getfield_volatile : variant(Op::getfield_first, field));
      default: return become(is_volatile ? Op::putfield_volatile : variant(Op::putfield_first, field));
    }
  }

  // Reference, four bytes, eight, byte, char, short; and boolean, which differs from byte only when it is stored.
  static Op variant(Op first, const Field& field) {
    constexpr std::string_view kTypes = "LIFJDBCSZ";
    const u8 variants[] = {0, 1, 1, 2, 2, 3, 4, 5, static_cast<u8>(first == Op::putfield_first ? 6 : 3)};
    return static_cast<Op>(static_cast<u32>(first) + variants[kTypes.find(static_cast<char>(field.type))]);
  }

  Result<void> call() {
    const LinkedCall call = TRY(link_call(thread_, body_, instruction_.bci()));
    Method& method = *call.method;
    if (call.appendix == nullptr && call.required_receiver == nullptr && call.dispatch == Dispatch::Direct) {
      link_.method = &method;
      if (!method.access.is_static()) return become(Op::call_direct);
      if (method.hints.has(Hints::kIntrinsicCandidate) && method.name->view() == "sqrt" &&
          method.descriptor->view() == "(D)D")
        return become(Op::call_square_root);
      return become(method.holder->is_initialized() ? Op::call_static : Op::call_static_uninitialized);
    }
    link_.call_site = make(CallSite{call});
    if (call.appendix != nullptr) return become(Op::call_with_appendix);
    const bool plain = call.dispatch == Dispatch::Virtual && call.required_receiver == nullptr;
    return become(plain ? Op::call_virtual : Op::call_checked);
  }

  Result<void> instance(Class& type) {
    if (type.is_interface() || type.access.is_abstract() || type.is_array())
      return raise(thread_, exception::Instantiation, "%s", type.external_name().c_str());
    link_.type = &type;
    return become(type.is_initialized() ? Op::new_quick : Op::new_checked);
  }

  Thread& thread_;
  MethodBody& body_;
  const Instruction instruction_;
  Cell* pc_;
  Link& link_;
};

}  // namespace

Result<void> link_instruction(Thread& thread, MethodBody& body, u32 bci) { return Quickener(thread, body, bci).run(); }

}  // namespace dewar
