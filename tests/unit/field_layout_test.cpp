#include "object/field_layout.h"

#include <gtest/gtest.h>

#include <deque>
#include <random>
#include <set>

#include "object/class_definition.h"

namespace dewar {
namespace {

class FieldLayout : public testing::Test {
 protected:
  // A subclass of the last class made, with an instance field for each letter.
  Class& extend(std::string_view types) {
    Class* super = classes_.empty() ? nullptr : &classes_.back();
    Class& type = classes_.emplace_back();
    type.super = super;
    type.definition = arena_.make<ClassDefinition>();
    type.definition->arena = &arena_;
    type.fields = arena_.make_array<Field>(types.size());
    for (size_t i = 0; i < types.size(); ++i) {
      type.fields[i].type = static_cast<BasicType>(types[i]);
      type.fields[i].size = size_of(type.fields[i].type);
    }
    lay_out_instance_fields(type, nullptr);
    return type;
  }

  void SetUp() override { extend(""); }

  MetadataArena arena_;
  std::deque<Class> classes_;
};

TEST_F(FieldLayout, SubclassesFillGaps) {
  EXPECT_EQ(extend("B").instance_size, 16U);
  EXPECT_EQ(extend("J").instance_size, 24U);
  EXPECT_EQ(extend("LSZ").instance_size, 24U);
}

TEST_F(FieldLayout, AdjacentReferencesAreOneRun) {
  extend("LL");
  const Class& type = extend("ILL");
  ASSERT_EQ(type.reference_fields.size(), 1U);
  EXPECT_EQ(type.reference_fields[0].count, 4U);
}

TEST_F(FieldLayout, RandomHierarchiesAreAlignedDisjointAndTraced) {
  std::mt19937 random(1);
  std::set<u32> used_bytes;
  std::set<u32> references;
  for (int depth = 0; depth < 200; ++depth) {
    std::string types(random() % 6, ' ');
    for (char& letter : types) letter = "ZBCSIJFDLL"[random() % 10];
    const Class& type = extend(types);
    for (const Field& field : type.fields) {
      ASSERT_TRUE(field.offset % field.size == 0 && field.offset >= header::kSize &&
                  field.offset + field.size <= type.instance_size);
      for (u32 byte = 0; byte < field.size; ++byte) ASSERT_TRUE(used_bytes.insert(field.offset + byte).second);
      if (field.type == BasicType::Reference) references.insert(field.offset);
    }
    std::set<u32> traced;
    for (const auto [offset, count] : type.reference_fields) {
      for (u32 i = 0; i < count; ++i) traced.insert(offset + i * kReferenceSize);
    }
    ASSERT_EQ(traced, references);
  }
}

}  // namespace
}  // namespace dewar
