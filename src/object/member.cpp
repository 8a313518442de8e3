#include "object/member.h"

#include "classfile/names.h"
#include "object/class_definition.h"
#include "object/constant_pool.h"

namespace dewar {

bool Field::is_trusted_final() const {
  return access.is_final() && (access.is_static() || holder->is_hidden || holder->is_record);
}

// Entries are in no order, and a method may have several tables.
i32 MethodBody::line_number_at(u32 bci) const {
  if (bytecode.empty()) return -1;
  i32 line = -1;
  u32 nearest_start = 0;
  for (const Attribute attribute : CodeAttribute(method->attribute("Code")).attributes) {
    if (pool->utf8_at(attribute.name_index) != "LineNumberTable") continue;
    for (const LineNumberRow row : LineNumberTable(attribute.contents.data())) {
      if (row.start_bci == bci) return row.line;
      if (row.start_bci > bci || row.start_bci < nearest_start) continue;
      nearest_start = row.start_bci;
      line = row.line;
    }
  }
  return line;
}

std::string Method::qualified_name() const {
  return holder->external_name().append(".").append(name->view()).append(descriptor->view());
}

std::string Method::external_name() const {
  return source_method_name(holder->external_name(), name->view(), descriptor->view());
}

MethodBody& Method::decode_body() {
  MetadataArena& arena = *holder->definition->arena;
  auto* body = arena.make<MethodBody>();
  body->method = this;
  body->pool = holder->pool;
  body->max_locals = argument_slots;
  if (kind == MethodKind::Bytecode) {
    const CodeAttribute code(attribute("Code"));
    const std::span handlers = arena.make_array<ExceptionHandler>(code.handlers.size());
    for (size_t i = 0; const HandlerRow row : code.handlers)
      handlers[i++] = {row.start_bci, row.end_bci, row.handler_bci, row.catch_type};
    body->bytecode = code.bytecode;
    body->handlers = handlers;
    body->max_locals = code.max_locals;
    body->max_stack = code.max_stack;
  }
  MethodBody* raced = nullptr;
  return current_body.compare_exchange_strong(raced, body) ? *body : *raced;
}

}  // namespace dewar
