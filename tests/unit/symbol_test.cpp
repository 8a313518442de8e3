#include "classfile/symbol.h"

#include <gtest/gtest.h>

#include <thread>

namespace dewar {
namespace {

TEST(Symbol, IsFoundOnlyOnceInterned) {
  EXPECT_EQ(Symbol::find("not yet a symbol"), nullptr);
  const Symbol* symbol = Symbol::intern("not yet a symbol");
  EXPECT_EQ(Symbol::find("not yet a symbol"), symbol);
  EXPECT_STREQ(symbol->c_str(), "not yet a symbol");
}

TEST(Symbol, ThreadsAgreeWhileTheTableGrows) {
  constexpr size_t kCount = 100'000;
  std::vector<const Symbol*> interned[3];
  {
    std::vector<std::jthread> threads;
    for (auto& symbols : interned) {
      threads.emplace_back([&symbols] {
        for (size_t i = 0; i < kCount; ++i) symbols.push_back(Symbol::intern(std::to_string(i)));
      });
    }
  }
  EXPECT_TRUE(interned[0] == interned[1] && interned[1] == interned[2]);
  for (size_t i = 0; i < kCount; ++i) ASSERT_EQ(interned[0][i]->view(), std::to_string(i));
}

}  // namespace
}  // namespace dewar
