#include "base/tokens.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

TEST(Tokens, CountsDigitsAndIdeographsDearerThanProse) {
  EXPECT_EQ(estimate_tokens(""), 0U);
  EXPECT_EQ(estimate_tokens("1234567890"), 10U);
  EXPECT_GE(estimate_tokens("客户名单"), 4U);
  EXPECT_LE(estimate_tokens("the customers who ordered"), 8U);
}

TEST(Tokens, CutsToAnyBudgetAndSaysSo) {
  std::string text;
  for (int i = 0; i < 500; ++i) text += "row 12, 客户; ";
  for (const std::size_t budget : {10U, 50U, 999U}) {
    const std::string cut = cut_to_tokens(text, budget);
    EXPECT_LE(estimate_tokens(cut), budget);
    EXPECT_TRUE(is_utf8(cut));
    EXPECT_THAT(cut, ::testing::EndsWith("[cut to fit]"));
  }
  EXPECT_EQ(cut_to_tokens("short", 10), "short");
}

}  // namespace
}  // namespace sqlore
