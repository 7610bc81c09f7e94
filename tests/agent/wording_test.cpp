#include "agent/wording.hpp"

#include <gmock/gmock.h>

namespace sqlore {
namespace {

TEST(Wording, TellsFollowUpsFromQuestionsThatStandAlone) {
  for (const char* question :
       {"And in March?", "What about Lima?", "How many of them are active?", "Sort them by name",
        "What is their total?", "Which of those shipped late?", "Break that down by city",
        "Show the same for last year", "Who ordered it?", "How many are open?",
        "What is the total?", "Top 5", "Only open orders", "那上个月呢？"}) {
    EXPECT_TRUE(points_back(question)) << question;
  }
  for (const char* question :
       {"How many orders are there?", "By status, how many orders are there?",
        "Why were orders refunded?", "List customers and their orders", "Revenue this month",
        "Show orders that shipped late", "Which customers changed their address?",
        "有多少客户？"}) {
    EXPECT_FALSE(points_back(question)) << question;
  }
}

TEST(Wording, NoticesAValueTakenFromAnEarlierQuestion) {
  const char* sql = "SELECT min(price) FROM shops WHERE city = 'Lima' AND status = 'open'";
  EXPECT_TRUE(borrows_a_value("Which is the cheapest?", sql, "List the shops in Lima", ""));
  EXPECT_TRUE(borrows_a_value("Lowest price?", sql, "The capital's shops", "SELECT 'Lima'"));
  EXPECT_FALSE(borrows_a_value("The cheapest shop in Lima?", sql, "List the shops in Lima", sql));
  EXPECT_FALSE(borrows_a_value("The cheapest shop?", sql, "How many shops?", ""));
}

TEST(Wording, NoticesARelativeDateThatWasFrozen) {
  const char* fixed = "SELECT count(*) FROM o WHERE day >= '2026-09-01'";
  for (const char* question :
       {"Orders last month", "Orders in the past 30 days", "Orders today",
        "Orders this fiscal year", "Recent orders", "Orders since 3 weeks ago", "YTD orders",
        "Orders older than 90 days", "Orders since last Christmas", "上个月的订单",
        "Bestellungen im letzten Monat"}) {
    EXPECT_TRUE(has_frozen_date(question, fixed)) << question;
  }
  EXPECT_TRUE(has_frozen_date("Orders this year", "SELECT 1 FROM o WHERE year = 2026"));
  EXPECT_TRUE(has_frozen_date("Orders last month", "SELECT 1 FROM o WHERE month = 8"));
  EXPECT_TRUE(has_frozen_date("Orders this year",
                              "SELECT 1 FROM o WHERE d BETWEEN '2026-01-01' AND date('now')"));

  EXPECT_FALSE(
      has_frozen_date("Orders last month", "SELECT 1 FROM o WHERE d > date('now', '-1 month')"));
  EXPECT_FALSE(has_frozen_date("Who won the last season?", "SELECT who, max(season) FROM wins"));
  EXPECT_FALSE(has_frozen_date("Who is currently active?", "SELECT 1 FROM u WHERE active = 1"));
  for (const char* question : {"Orders since September 2026", "Orders since the launch",
                               "Orders on the last day of 2026", "Last names of buyers"}) {
    EXPECT_FALSE(has_frozen_date(question, fixed)) << question;
  }
}

}  // namespace
}  // namespace sqlore
