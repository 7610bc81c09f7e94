#include "search/words.hpp"

#include <gmock/gmock.h>

namespace sqlore {
namespace {

using ::testing::ElementsAre;

TEST(Words, SplitsNamesHoweverTheyAreWritten) {
  EXPECT_THAT(
      split_words("orderDate order_date HTTPStatus UserIDs line2"),
      ElementsAre("order", "date", "order", "date", "http", "status", "user", "ids", "line", "2"));
}

TEST(Words, IgnoresCaseAndAccentsInAnyScript) {
  EXPECT_THAT(split_words("CAFÉ, cafe\u0301; Заказы"), ElementsAre("cafe", "cafe", "заказы"));
}

TEST(Words, InflectionsShareAStem) {
  for (const auto& [a, b] : {std::pair{"order", "orders"},
                             {"city", "cities"},
                             {"ship", "shipped"},
                             {"price", "pricing"},
                             {"address", "addresses"},
                             {"status", "statuses"},
                             {"box", "boxes"},
                             {"movie", "movies"}}) {
    EXPECT_EQ(stem(a), stem(b));
  }
}

TEST(Words, DropsFillerAndPairsUnspacedCharacters) {
  EXPECT_THAT(search_terms("How many of the VIP客户，单?"),
              ElementsAre("vip", "客", "客户", "户", "单"));
}

}  // namespace
}  // namespace sqlore
