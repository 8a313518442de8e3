#include "diagnostics/null_pointer_message.h"

#include "base/text.h"
#include "classfile/attributes.h"
#include "classfile/names.h"
#include "diagnostics/operand_sources.h"
#include "object/constant_pool.h"

namespace dewar {
namespace {

// How many fields and array elements of a chain are spelled out,
constexpr u32 kChainLength = 5;
// and how many parts in all, since indexes nest without limit.
constexpr u32 kPartBudget = 256;

constexpr std::string_view kAbbreviated[] = {"java.lang.Object", "java.lang.String"};

// A parameter's type loses its package if it so much as starts with one of those names.
std::string abbreviate(std::string name, bool matches_prefix) {
  for (const std::string_view common : kAbbreviated) {
    if (matches_prefix ? name.starts_with(common) : name == common) return name.substr(common.rfind('.') + 1);
  }
  return name;
}

struct FailedAction {
  std::string text;
  u32 operand_depth;  // Of the null.
};

class Describer {
 public:
  explicit Describer(const MethodBody& body) : body_(body), pool_(*body.pool) {}

  std::string describe(u32 bci) {
    const FailedAction action = action_of(Instruction(body_.bytecode, bci));
    if (action.text.empty()) return {};
    const OperandSources sources(body_);
    const std::optional source = sources.source_of(bci, action.operand_depth);
    const std::string culprit = expression(sources, bci, action.operand_depth, kChainLength);
    if (!source || culprit.empty()) return action.text;
    return action.text + (source->is_invoke() ? " because the return value of \"" : " because \"") + culprit +
           "\" is null";
  }

 private:
  FailedAction action_of(const Instruction& instruction) const {
    using enum Bytecode;
    static constexpr const char* kElements[] = {"int",    "long",         "float", "double",
                                                "object", "byte/boolean", "char",  "short"};
    const Bytecode opcode = instruction.opcode();
    const auto element = [&](Bytecode first) { return kElements[static_cast<u8>(opcode) - static_cast<u8>(first)]; };
    const auto member = [&] { return pool_.member_at(instruction.pool_index()); };
    switch (opcode) {
      case iaload ... saload: return {format("Cannot load from %s array", element(iaload)), 1};
      case iastore ... sastore:
        return {format("Cannot store to %s array", element(iastore)), opcode == lastore || opcode == dastore ? 3U : 2U};
      case arraylength: return {"Cannot read the array length", 0};
      case athrow: return {"Cannot throw exception", 0};
      case monitorenter: return {"Cannot enter synchronized block", 0};
      case monitorexit: return {"Cannot exit synchronized block", 0};
      case getfield: return {format("Cannot read field \"%s\"", member().name->c_str()), 0};
      case putfield:
        return {format("Cannot assign field \"%s\"", member().name->c_str()),
                slot_count(basic_type_of(member().descriptor->view()))};
      case invokevirtual:
      case invokespecial:
      case invokeinterface:
        if (member().name->view() == "<init>") return {};
        return {"Cannot invoke \"" + method_name(instruction.pool_index()) + "\"",
                parameter_slots(member().descriptor->view())};
      default: return {};
    }
  }

  // The operand in Java's syntax, or empty if it has no simple form.
  std::string expression(const OperandSources& sources, u32 bci, u32 depth, u32 links_left) {
    using enum Bytecode;
    const std::optional source = sources.source_of(bci, depth);
    if (!source || links_left == 0 || ++parts_ > kPartBudget) return {};
    switch (source->opcode()) {
      case iload:
      case aload: return local_name(*source, sources.is_overwritten(bci, source->local()));
      case aconst_null: return "null";
      case iconst_m1 ... iconst_5:
        return std::to_string(static_cast<i32>(source->opcode()) - static_cast<i32>(iconst_0));
      case bipush ... sipush: return std::to_string(source->immediate());
      case iaload:
      case aaload: {
        const std::string array = expression(sources, source->bci(), 1, links_left - 1);
        const std::string index = expression(sources, source->bci(), 0, links_left);
        return (array.empty() ? "<array>" : array) + "[" + (index.empty() ? "..." : index) + "]";
      }
      case getstatic: return qualified_name(source->pool_index());
      case getfield: {
        const std::string owner = expression(sources, source->bci(), 0, links_left - 1);
        return owner + (owner.empty() ? "" : ".") + pool_.member_at(source->pool_index()).name->c_str();
      }
      case invokevirtual ... invokeinterface: return method_name(source->pool_index());
      default: return {};
    }
  }

  std::string local_name(const Instruction& load, bool is_overwritten) const {
    const Method& method = *body_.method;
    for (const Attribute attribute : CodeAttribute(method.attribute("Code")).attributes) {
      if (pool_.utf8_at(attribute.name_index) != "LocalVariableTable") continue;
      for (const LocalVariableRow row : LocalVariableTable(attribute.contents.data())) {
        if (row.local == load.local() && row.start_bci <= load.bci() && load.bci() <= u32{row.start_bci} + row.length)
          return std::string(pool_.utf8_at(row.name));
      }
    }
    if (is_overwritten || load.local() >= method.argument_slots) return format("<local%u>", load.local());
    u32 slot = method.access.is_static() ? 0 : 1;
    if (load.local() < slot) return "this";
    u32 number = 1;
    for (Parameters parameter(method.descriptor->view()); slot < load.local(); ++parameter, ++number)
      slot += slot_count(basic_type_of(*parameter));
    return format("<parameter%u>", number);
  }

  std::string qualified_name(u16 index) const {
    return abbreviate(with_dots(pool_.text_at(pool_.class_index_at(index))), false) + "." +
           pool_.member_at(index).name->c_str();
  }

  std::string method_name(u16 index) const {
    std::string parameters;
    for (const std::string_view parameter : Parameters(pool_.member_at(index).descriptor->view()))
      parameters += (parameters.empty() ? "" : ", ") + abbreviate(source_type_name(parameter), true);
    return qualified_name(index) + "(" + parameters + ")";
  }

  const MethodBody& body_;
  const ConstantPool& pool_;
  u32 parts_ = 0;
};

}  // namespace

std::string describe_null_pointer(const MethodBody& body, u32 bci) {
  return bci < body.bytecode.size() ? Describer(body).describe(bci) : std::string();
}

}  // namespace dewar
