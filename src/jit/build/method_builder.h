// Translates one method's bytecode, as the root of a graph or inlined into it, in a single forward pass.
//
// It follows only the paths that the profile has seen, and leaves the rest to the interpreter. Paths that meet just
// before a branch or a return are not merged first: each runs those instructions for itself, so that the result of an
// inlined predicate or of instanceof becomes a jump and never a value.
#pragma once

#include <memory>
#include <unordered_map>

#include "interpreter/cells.h"
#include "jit/build/bytecode_flow.h"
#include "jit/build/emitter.h"
#include "runtime/code/stubs.h"

namespace dewar::jit {

// What the builders of one graph share.
struct BuildContext {
  const BytecodeFlow& flow_of(MethodBody& body);

  Emitter emit;
  bool speculates;  // False for a method that keeps being compiled again: it leaves out only unlinked instructions.
  const char* failure = nullptr;
  u32 bytecode_size = 0;
  std::unordered_map<MethodBody*, std::unique_ptr<BytecodeFlow>> flows;
};

class MethodBuilder : Pinned {
 public:
  MethodBuilder(BuildContext& context, MethodBody& body, const BytecodeFlow& flow, MethodBuilder* caller);

  void build_root();
  void build_from_loop(u32 bci);

 private:
  friend class Intrinsics;

  // A position with the locals and operands that reach it.
  struct Path {
    Position position;
    std::span<Node*> values;
  };
  using Paths = std::vector<Path>;
  using Arguments = std::span<Node* const>;

  struct Target {
    Paths arrivals;
    bool is_built = false;
    Block* loop_header = nullptr;
    std::span<Node*> loop_values;
  };

  struct Return {
    Position position;
    Node* value;
  };

  // Frames and control flow (control_flow.cpp).
  void build_blocks(u32 entry_bci);
  void build_block(u32 index);
  void build_from(u32 start, u32 last);
  bool should_duplicate(u32 bci, u32 last) const;
  void start_loop(u32 index);
  void close_loop(Target& target);
  void jump_to(u32 bci);
  Path path_at(const Position& position);
  void resume(const Path& path);
  void defer(Paths& paths);
  void defer_with(Node* result);
  void merge(Paths& paths, u32 bci);
  Node* merge_values(std::span<Node* const> values);
  void branch(Test test, u32 branch_bci);
  void build_switch();
  void build_return();
  FrameState* capture(Resumption resumption, u32 depth);
  FrameState* state_before();
  FrameState* state_in_call() { return capture(Resumption::Finish, depth_); }
  void fail(const char* reason);

  // Instructions (instructions.cpp).
  void build_instruction();
  void build_arithmetic();
  void build_comparison();
  void build_conditional_branch();
  void build_stack_operation();
  void build_constant();
  Node* remainder(Node* left, Node* right);

  // Objects (objects.cpp).
  void build_field_access();
  Node* load_field(const Field& field, Node* object);
  void store_field(const Field& field, Node* object, Node* value);
  void build_element_load(BasicType type);
  void build_element_store(BasicType type);
  Location checked_element(Node* array, Node* index, BasicType type);
  void build_allocation();
  Node* new_instance(Class& type);
  // With `actual`, the array's class is that subtype of `type`.
  Node* new_array(Class& type, Node* length, Node* actual = nullptr);
  void register_finalizer();
  void require_initialized(Class& type);
  void enter_monitor(Node* object, FrameState* state);
  void exit_monitor(Node* object, FrameState* state);

  // Types (type_checks.cpp). A subtype test goes on where it passes, and adds the other positions to `failures`.
  void build_type_check();
  void test_subtype(Node* object, Class& type, const TypeProfile* profile, std::vector<Position>* failures);
  void test_subtype_dynamically(Node* subtype, Node* supertype, std::vector<Position>* failures);
  void require_or_fail(Test test, std::vector<Position>* failures, float probability);
  Position split_off_null(Node* object, const TypeProfile* profile);
  void check_cast(Node* object, Class& type, const TypeProfile* profile);
  void instance_of(Node* object, Class& type, const TypeProfile* profile);
  void check_array_store(Node* array, Node* value);
  void rejoin(std::vector<Position>& positions);
  Node* load_from_class(BasicType type, Node* class_id, size_t offset);

  // Exceptions (exceptions.cpp).
  void require(Test test, RuntimeFunction otherwise, std::initializer_list<Node*> arguments = {});
  void require_non_null(Node* object) { require(emit_.is_non_null(object), RuntimeFunction::ThrowNullPointer); }
  void throw_from_runtime(RuntimeFunction function, std::initializer_list<Node*> arguments);
  void catch_exceptions_of_call();
  bool has_reached_handler() const;
  void dispatch_exception(Node* exception);

  // Calls (calls.cpp). Each path that returns is deferred, with the result on its stack.
  void build_invoke();
  void invoke_virtual(Method& declared, Arguments arguments, const CallSite* site);
  bool invoke_by_profile(Method& declared, Arguments arguments, const CallSite& site);
  void invoke_by_dispatch(Method& declared, Arguments arguments, Class* required);
  Node* load_virtual_method(Node* receiver, const Method& declared);
  void invoke(Method& target, Arguments arguments);
  void invoke_method_handle_primitive(Method& primitive, Arguments arguments);
  void call(Op op, Node* callee, const Method& signature, Arguments arguments);
  Node* call_leaf(Type result, const void* function, std::initializer_list<Node*> arguments, Alias writes = kImmutable);
  bool should_inline(Method& target, Arguments arguments);
  void build_inlined(Method& target, Arguments arguments);
  void enter_method(Arguments arguments);

  void push(Node* value);
  Node* pop(Type type);
  Node* pop() { return pop(Type::I32); }
  Node*& local(u32 index) { return values_[index]; }
  Node** stack_top() { return values_.data() + body_.max_locals + depth_; }
  Cell* cell() const { return cells_ + instruction_.bci(); }
  bool has_failed(Trap speculation) const { return RuntimeView::has_failed(body_, bci_, speculation); }

  BuildContext& context_;
  Emitter& emit_;
  MethodBody& body_;
  const BytecodeFlow& flow_;
  Cell* cells_;
  MethodBuilder* caller_;
  FrameState* caller_state_ = nullptr;
  u32 inlining_depth_;
  Block* entry_block_ = nullptr;

  std::span<Node*> values_;  // The locals and then the operands. The second slot of a long or a double is null.
  u32 depth_ = 0;
  Node* lock_ = nullptr;

  Instruction instruction_;
  i32 bci_ = kEntryBci;
  u32 next_bci_ = 0;
  u32 depth_before_ = 0;  // Popped operands stay in place until something is pushed.
  FrameState* state_before_ = nullptr;

  std::vector<Target> targets_;
  Paths deferred_;  // The paths that have finished the current instruction, other than the current one.
  std::vector<Return> returns_;
};

}  // namespace dewar::jit
