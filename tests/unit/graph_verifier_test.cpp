#include <gtest/gtest.h>

#include "jit/ir/loops.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"
#include "jit/passes/passes.h"

namespace dewar::jit {
namespace {

// return x != 0 ? x + x : x
class Diamond : public testing::Test {
 public:
  Diamond() {
    add(entry, {.op = Op::Branch, .condition = Condition::NotEqual}, {x, zero});
    for (Block* side : {left, right}) {
      Graph::link(entry, side);
      add(side, {.op = Op::Goto}, {});
      Graph::link(side, merge);
    }
    phi = merge->phis.emplace_back(
        graph.new_node({.op = Op::Phi, .type = Type::I32, .block = merge}, std::array{sum, x}));
    add(merge, {.op = Op::Return}, {phi});
  }

  Node* add(Block* block, Node model, std::initializer_list<Node*> inputs) {
    model.block = block;
    return block->nodes.emplace_back(graph.new_node(model, inputs));
  }

  Graph graph;
  Block* entry = graph.new_block(nullptr, 1);
  Block* left = graph.new_block(entry, 0.75F);
  Block* right = graph.new_block(entry, 0.25F);
  Block* merge = graph.new_block(entry, 1);
  Node* zero = graph.new_node({.op = Op::Constant, .type = Type::I32}, {});
  Node* x = add(entry, {.op = Op::Parameter, .type = Type::I32}, {});
  Node* sum = add(left, {.op = Op::Binary, .type = Type::I32, .binary = BinaryOp::Add}, {x, x});
  Node* phi = nullptr;
};

TEST_F(Diamond, PrintsAsText) {
  EXPECT_EQ(verify(graph), "");
  find_loops(graph);
  lay_out_blocks(graph);
  EXPECT_EQ(to_text(graph),
            "b0 (x1)\n  %0:i32 = Parameter #0\n  Branch != %0, 0 b1 b2\n"
            "b1 (x0.75) <- b0\n  %2:i32 = Add %0, %0\n  Goto b3\n"
            "b2 (x0.25) <- b0\n  Goto b3\n"
            "b3 (x1) <- b1 b2\n  %5:i32 = Phi %2, %0\n  Return %5\n");
}

TEST_F(Diamond, RejectsAUseThatIsNotDominated) {
  merge->end()->inputs[0] = sum;
  EXPECT_TRUE(verify(graph).contains("does not dominate"));
}

TEST_F(Diamond, RejectsMixedTypes) {
  sum->inputs[1] = graph.new_node({.op = Op::Constant, .type = Type::I64}, {});
  EXPECT_TRUE(verify(graph).contains("mixes types"));
}

TEST_F(Diamond, RejectsAPhiWithTooFewInputs) {
  phi->inputs = phi->inputs.first(1);
  EXPECT_TRUE(verify(graph).contains("does not fit"));
}

}  // namespace
}  // namespace dewar::jit
