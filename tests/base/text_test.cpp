#include "base/text.hpp"

#include <gmock/gmock.h>

namespace sqlore {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Text, SplitsAndKeepsEmptyPieces) {
  EXPECT_THAT(split("a,,b,", ','), ElementsAre("a", "", "b", ""));
  EXPECT_THAT(split("", ','), ElementsAre(""));
}

TEST(Text, CollapsesWhiteSpace) { EXPECT_EQ(one_line("\n a \t b\r\n"), "a b"); }

TEST(Text, FoldsAnyScript) {
  EXPECT_EQ(fold_case("ÉTÉ Привет"), "été привет");
  EXPECT_EQ(fold_for_search("Café ＡＢＣ 客户"), "cafe abc 客户");
  EXPECT_EQ(fold_case("A\xFF"), "a\uFFFD");
}

TEST(Text, NeverCutsACharacter) {
  EXPECT_EQ(prefix_of("客户", 4), "客");
  EXPECT_EQ(shorten("客户名单", 8), "客…");
  EXPECT_EQ(display_width("客户 a"), 6U);
}

TEST(Text, SuggestsTyposAbbreviationsAndParts) {
  const std::vector<std::string> names{"id", "customer_tier", "total_cents", "name", "created_at"};
  EXPECT_THAT(nearest_names("cust_tier", names), ElementsAre("customer_tier"));
  EXPECT_THAT(nearest_names("total", names), ElementsAre("total_cents"));
  EXPECT_THAT(nearest_names("nmae", names), ElementsAre("name"));
  EXPECT_THAT(nearest_names("CreatedAt", names), ElementsAre("created_at"));
  EXPECT_THAT(nearest_names("weather", names), IsEmpty());
}

}  // namespace
}  // namespace sqlore
