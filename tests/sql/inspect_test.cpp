#include "sql/inspect.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

using ::testing::ElementsAre;

const Dialect& sqlite = sqlite_dialect();

TEST(TablesRead, FindsEveryReferenceAndNothingElse) {
  const std::pair<const char*, const char*> cases[] = {
      {"SELECT 1", ""},
      {"SELECT * FROM a, b x, c AS y, A", "a b c"},
      {"SELECT * FROM a JOIN b ON a.i IN (1, 2), c LEFT JOIN d USING (i, j), e", "a b c d e"},
      {"SELECT * FROM (a JOIN (b, c) ON 1), ((d))", "a b c d"},
      {"SELECT (SELECT 1 FROM a), f(x, (SELECT 1 FROM b)) FROM (SELECT p, q FROM c), d", "a b c d"},
      {"SELECT * FROM a ORDER BY x, y LIMIT 1, (SELECT 1 FROM b)", "a b"},
      {"SELECT * FROM a UNION SELECT x, y FROM b GROUP BY x, y", "a b"},
      {"SELECT * FROM main . a, \"b\"\"\", [c], `d`, 'e'", "main.a b\" c d e"},
      {"SELECT 1 WHERE 1 IN a AND 1 NOT IN main.'b'", "a main.b"},
      {"SELECT * FROM json_each((SELECT x FROM a), y) j, b", "a b"},
      {"SELECT x IS DISTINCT FROM y, z FROM a JOIN b ON x IS NOT DISTINCT FROM y, c", "a b c"},
      {"SELECT EXTRACT(YEAR FROM day), POSITION(x IN y) FROM a", "a"},
      {"SELECT * FROM a window, b WINDOW v AS (), w AS ()", "a b"},
      {"SELECT * FROM with, left", "with left"},
      {"SELECT 'FROM x' /* FROM y */ FROM a -- , z", "a"},
      {"SELECT $p(') FROM a --')", "a"},
      {"SELECT * FROM \xEF\xBB\xBF"
       "a",
       "a"},
      {"WITH a AS (SELECT 1), b(x) AS NOT MATERIALIZED (SELECT * FROM c) SELECT * FROM A, b", "c"},
      {"WITH a AS (SELECT 1) SELECT * FROM main.a", "main.a"},
      {"SELECT * FROM (WITH a AS (SELECT 1) SELECT * FROM a), a", "a"},
      {"WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a", ""},
      {"SELECT ))) FROM a, ((( 'open", "a"},
  };
  for (const auto& [sql, tables] : cases) {
    EXPECT_EQ(join(tables_read(sql, sqlite), " "), tables) << sql;
  }
}

TEST(TablesRead, AStandardCteDoesNotSeeItself) {
  EXPECT_THAT(tables_read("WITH a AS (SELECT * FROM a) SELECT * FROM a", generic_dialect()),
              ElementsAre("a"));
  EXPECT_THAT(tables_read("WITH RECURSIVE a AS (SELECT * FROM a) SELECT 1", generic_dialect()),
              ElementsAre());
}

TEST(TablesRead, SurvivesDeepNesting) {
  EXPECT_THAT(tables_read("SELECT * FROM " + std::string(100'000, '(') + "a", sqlite),
              ElementsAre("a"));
}

TEST(Inspect, ListsNamesAndLiterals) {
  EXPECT_THAT(names_used("SELECT Sum(\"Net Pay\"), sum(x) FROM T WHERE x = 'y'", sqlite),
              ElementsAre("sum", "net pay", "x", "t"));
  const auto literals = literals_in("SELECT 'it''s', 1.5e-3, t2.c3, x'00' -- 7", sqlite);
  ASSERT_EQ(literals.size(), 2U);
  EXPECT_EQ(literals[0].value, "it's");
  EXPECT_EQ(literals[1].value, "1.5e-3");
  EXPECT_EQ(literals[1].kind, Literal::Kind::number);
}

TEST(Inspect, FindsPlaceholders) {
  for (const char* sql : {"SELECT ?", "SELECT ?2", "SELECT :a", "SELECT @a", "SELECT $1"}) {
    EXPECT_TRUE(has_parameters(sql, generic_dialect())) << sql;
  }
  EXPECT_FALSE(has_parameters("SELECT '?', a::text, b$1 -- :c", generic_dialect()));
}

TEST(Inspect, KnowsWhatReadsTheClock) {
  for (const char* call :
       {"date('NOW', '-1 day')", "CURRENT_DATE", "now()", "unixepoch()", "strftime('%Y')"}) {
    EXPECT_TRUE(reads_clock(std::string("SELECT ") + call, sqlite)) << call;
  }
  EXPECT_FALSE(reads_clock("SELECT date(day), strftime('%Y', day), now, 'right now'", sqlite));
}

TEST(Inspect, NormalFormsKeepWhatMatters) {
  EXPECT_EQ(canonical_form("Select  A /* c */ FROM t WHERE b='X';", sqlite),
            "select a from t where b = 'X'");
  EXPECT_EQ(shape_of("SELECT a FROM t WHERE b='X' LIMIT 5", sqlite),
            "select a from t where b = ? limit ?");
}

TEST(Inspect, QuotesOnlyWhatNeedsIt) {
  const std::pair<const char*, const char*> cases[] = {
      {"total", "total"}, {"金额", "金额"},     {"Order", "\"Order\""},
      {"a b", "\"a b\""}, {"2nd", "\"2nd\""},   {"a\"b", "\"a\"\"b\""},
      {"", "\"\""},       {"a--b", "\"a--b\""}, {"current_date", "\"current_date\""}};
  for (const auto& [name, quoted] : cases) EXPECT_EQ(quote_name(name, sqlite), quoted);
  EXPECT_EQ(quote_string("it's", sqlite), "'it''s'");
}

}  // namespace
}  // namespace sqlore
