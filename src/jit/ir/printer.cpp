#include "jit/ir/printer.h"

#include "base/text.h"
#include "object/slot.h"

namespace dewar::jit {
namespace {

constexpr const char* kTypes[] = {"", "i32", "i64", "f32", "f64", "ref"};
constexpr const char* kMachineTypes[] = {"i8", "u8", "i16", "u16", "i32", "i64", "f32", "f64"};
constexpr const char* kConditions[] = {"==", "!=", "<", ">=", ">", "<=", "u<", "u>=", "u>", "u<=", "&==0", "&!=0"};
constexpr const char* kBinaries[] = {"Add", "Sub", "Mul", "Div", "Rem",         "And",     "Or",
                                     "Xor", "Shl", "Sar", "Shr", "RotateRight", "MulHigh", "UMulHigh"};
constexpr const char* kUnaries[] = {"Neg",  "Abs",      "Sqrt",         "Floor",         "Ceil",
                                    "Rint", "PopCount", "LeadingZeros", "TrailingZeros", "ByteSwap"};
constexpr const char* kSpaces[] = {"heap", "class", "native", "either", "thread"};

std::string symbolic_text(const Node& node) {
  switch (node.slot_kind) {
    case SlotKind::Class: return format("class(%s)", class_with_id(node.value).name->c_str());
    case SlotKind::Method: {
      const Method& method = *pointer_from_bits<Method>(node.value);
      return method.holder != nullptr ? format("method(%s)", method.qualified_name().c_str()) : "downcall";
    }
    case SlotKind::Object: return format("object(%s)", node.object.type->name->c_str());
    default: return "function";
  }
}

std::string value_text(const Node* value) {
  if (value == nullptr) return "-";
  if (value->op == Op::Symbolic) return symbolic_text(*value);
  if (value->op == Op::Virtual) {
    std::string text;
    for (const Node* input : value->inputs) text += (text.empty() ? "virtual(" : " ") + value_text(input);
    return text + ")";
  }
  if (value->op != Op::Constant) return format("%%%u", value->id);
  switch (value->type) {
    case Type::Ref: return "null";
    case Type::F32: return format("%gf", Slot(value->value).as<float>());
    case Type::F64: return format("%gd", Slot(value->value).as<double>());
    default: return std::to_string(value->value);
  }
}

std::string state_text(const FrameState& state) {
  const Method& method = *state.body->method;
  std::string text = state.caller != nullptr ? state_text(*state.caller) + " > " : "";
  text += format("%s.%s@%d %s:", method.holder->name->c_str(), method.name->c_str(), state.bci,
                 value_text(state.lock()).c_str());
  for (u32 index = 1; index < state.values.size(); ++index)
    text += (index == state.body->max_locals + 1U ? " | " : " ") + value_text(state.values[index]);
  return text;
}

std::string operation_text(const Node& node) {
  const char* name = kOpInfo[static_cast<u8>(node.op)].name;
  const auto value = static_cast<long long>(node.value);
  switch (node.op) {
    case Op::Binary: return kBinaries[node.detail];
    case Op::Unary: return kUnaries[node.detail];
    case Op::Convert: return format("%s.%s", name, kMachineTypes[node.detail]);
    case Op::Select:
    case Op::Guard:
    case Op::Branch: return format("%s %s", name, kConditions[node.detail]);
    case Op::Load:
    case Op::Store:
    case Op::CompareExchange:
    case Op::Exchange:
    case Op::FetchAdd:
      return format("%s.%s %s+%lld%s", name, kMachineTypes[node.detail], kSpaces[static_cast<u8>(node.access.space)],
                    value, node.access.is_indexed ? format("+index<<%u", node.access.shift).c_str() : "");
    default: return node.value != 0 || node.op == Op::Parameter ? format("%s #%lld", name, value) : name;
  }
}

std::string node_text(const Node& node) {
  std::string text =
      node.type != Type::Void ? format("  %%%u:%s = ", node.id, kTypes[static_cast<u8>(node.type)]) : "  ";
  text += operation_text(node);
  for (u32 index = 0; index < node.inputs.size(); ++index)
    text += (index == 0 ? " " : ", ") + value_text(node.input(index));
  if (node.has(kEnds))
    for (const Block* successor : node.block->successors) text += format(" b%u", successor->id);
  if (node.state != nullptr) text += "  [" + state_text(*node.state) + "]";
  return text + "\n";
}

}  // namespace

std::string to_text(const Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += format("b%u (x%.3g%s)", block->id, block->frequency, block->is_cold ? ", cold" : "");
    for (u32 index = 0; index < block->predecessors.size(); ++index)
      text += format("%s b%u", index == 0 ? " <-" : "", block->predecessors[index]->id);
    text += "\n";
    for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes})
      for (const Node* node : *nodes) text += node_text(*node);
  }
  return text;
}

}  // namespace dewar::jit
