#include <gtest/gtest.h>

#include "sql/repair.hpp"
#include "sql/statement.hpp"

namespace sqlore {
namespace {

using Case = std::pair<const char*, const char*>;

Tokens tokens(std::string_view sql) { return {sql, sqlite_dialect()}; }

TEST(Paging, LimitsOnlyAnOuterQueryWithoutALimit) {
  const Case cases[] = {
      {"SELECT a FROM t", "SELECT a FROM t LIMIT 11"},
      {"; /* x */ SELECT a FROM t -- limit 5\n ; ; -- end", "SELECT a FROM t LIMIT 11"},
      {"SELECT 'limit' FROM (SELECT 1 LIMIT 2)", "SELECT 'limit' FROM (SELECT 1 LIMIT 2) LIMIT 11"},
      {"SELECT a FROM t limit 50 OFFSET 2;", "SELECT a FROM t limit 50 OFFSET 2"},
      {"VALUES (1) UNION SELECT 2", "VALUES (1) UNION SELECT 2 LIMIT 11"},
      {"SELECT 1 UNION VALUES (2)", "SELECT 1 UNION VALUES (2)"},
  };
  for (const auto& [sql, expected] : cases) EXPECT_EQ(paged(tokens(sql), 11), expected);
}

TEST(AliasRepair, QuotesAnAliasAndItsUses) {
  const Case cases[] = {
      {"SELECT a AS 'it''s' FROM t", "SELECT a AS \"it's\" FROM t"},
      {"SELECT a AS Net Pay, b AS Pay Limit FROM t ORDER BY net pay DESC, Pay Limit",
       "SELECT a AS \"Net Pay\", b AS \"Pay Limit\" FROM t ORDER BY \"Net Pay\" DESC, \"Pay "
       "Limit\""},
      {"SELECT a AS group FROM t GROUP BY group",
       "SELECT a AS \"group\" FROM t GROUP BY \"group\""},
      {"SELECT count(*) AS Order Count FROM t", "SELECT count(*) AS \"Order Count\" FROM t"},
      {"SELECT a AS 销售 总额 FROM t", "SELECT a AS \"销售 总额\" FROM t"},
      {"SELECT (SELECT 1 AS 2nd Try) AS 2025", "SELECT (SELECT 1 AS \"2nd Try\") AS \"2025\""},
      {"SELECT order.a FROM t AS order", "SELECT \"order\".a FROM t AS \"order\""},
  };
  for (const auto& [sql, expected] : cases) EXPECT_EQ(repair_aliases(tokens(sql)).sql, expected);
}

TEST(AliasRepair, LeavesAllElseAlone) {
  for (const char* sql : {
           "SELECT 'known as the best', CAST(a AS UNSIGNED BIG INT) AS n FROM t AS u LEFT JOIN v",
           "WITH c AS NOT MATERIALIZED (SELECT 1 AS a) SELECT sum(a) OVER w FROM c WINDOW w AS ()",
           "SELECT 1 AS a UNION ALL SELECT 2 AS b ORDER BY a LIMIT 1",
           "SELECT 1 AS a WHERE 1",
           "SELECT 1 AS a LIMIT 1",
           "SELECT a AS x b AS y FROM t",
           "SELECT a AS x\n b FROM t",
           "SELECT a AS FROM t",
           "SELECT count(*) AS n FORM t",
           "SELECT count(*) AS n t",
       }) {
    EXPECT_EQ(repair_aliases(tokens(sql)).sql, sql);
  }
}

TEST(QuotedValues, AreOnlyThoseOnTheValueSide) {
  const Tokens query = tokens(
      R"(SELECT sum("n"), "n" WHERE "n" = "a" AND x NOT LIKE "b" AND x IN ("c", f("n"), "d")
         AND x BETWEEN "e" AND "f" AND "n" AND 5 < "n" AND x > "n" * 2 AND x = "n".y
         AND x IN (SELECT y, "n" FROM t) AND x IN "n" AND x IS NOT "g")");
  std::string found;
  for (const std::size_t i : quoted_values(query)) found += query[i].value();
  EXPECT_EQ(found, "abcdefg");
}

}  // namespace
}  // namespace sqlore
