#include "base/text.hpp"
#include "database/clinic.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Healing = Clinic;

TEST_F(Healing, ExplainsEachKindOfMistake) {
  struct Mistake {
    const char* sql;
    Code code;
    const char* candidates;
    const char* says;
  };
  const Mistake mistakes[] = {
      {"SELECT * FROM pet", Code::unknown_table, "pets", "pet"},
      {"SELECT * FROM public.visits", Code::unknown_table, "visits", "public.visits"},
      {"SELECT p_kind FROM pets", Code::unknown_column, "pet_kind", "p_kind"},
      {"SELECT p.fee FROM pets p, visits v", Code::unknown_column, "v.fee",
       "another table or alias"},
      {"SELECT visits.fee FROM visits v", Code::unknown_column, "v.fee", "another table or alias"},
      {"SELECT reason FROM pets", Code::unknown_column, "", "a column of visits"},
      {"SELECT reasn FROM pets", Code::unknown_column, "visits.reason", "reasn"},
      {"SELECT sum(\"fe\") FROM visits", Code::unknown_column, "fee", "single quotes"},
      {"SELECT 1 FROM visits WHERE \"fe\" = 5", Code::unknown_column, "fee", "fe"},
      {"SELECT \"fe\" FROM visits WHERE reason = \"limp\"", Code::unknown_column, "fee", "fe"},
      {"SELECT 1 FROM pets p JOIN visits ON p.id = \"pt_id\"", Code::unknown_column, "pet_id",
       "pt_id"},
      {"SELECT id FROM pets p, visits", Code::ambiguous_column, "p.id visits.id", "alias"},
      {"SELECT 1 FROM pets p, visits WHERE fee = \"id\"", Code::ambiguous_column, "p.id visits.id",
       "id"},
      {"SELECT NOW()", Code::unknown_function, "", "datetime('now')"},
      {"SELECT year(last_update) FROM visits", Code::unknown_function, "", "strftime"},
      {"SELECT TOP 5 id FROM pets", Code::syntax, "", "LIMIT"},
      {"SELECT 1 FROM pets WHERE name ILIKE 'r%'", Code::syntax, "", "Use LIKE"},
      {"SELECT fee::text FROM visits", Code::syntax, "", "CAST"},
      {"SELECT 1 WHERE 1 > date('now') - INTERVAL '1 day'", Code::syntax, "", "-30 days"},
      {"SELECT EXTRACT(YEAR FROM last_update) FROM visits", Code::syntax, "", "strftime"},
      {"SELECT id FROM pets WHERE", Code::syntax, "", "incomplete input"},
      {"SELECT id FROM pets WHERE count(*) > 1", Code::query_failed, "", "aggregate"},
      {"SELECT json('{')", Code::query_failed, "", "JSON"},
  };
  for (const AccessRules& rules : {AccessRules{}, usual_rules()}) {
    Database database = open(rules);
    for (const auto& [sql, code, candidates, says] : mistakes) {
      const Error error = error_of(ask(database, sql));
      EXPECT_EQ(name_of(error.code), name_of(code)) << sql;
      EXPECT_EQ(join(error.candidates, " "), candidates) << sql;
      EXPECT_THAT(error.message, HasSubstr(says)) << sql;
    }
  }
}

TEST_F(Healing, NeverSuggestsARestrictedName) {
  execute("CREATE VIEW stale AS SELECT wages.gone FROM wages");
  AccessRules rules = usual_rules();
  rules.trusted_views = {"stale"};
  Database database = open(rules);
  for (const char* sql : {"SELECT chp FROM pets", "SELECT * FROM wage", "SELECT pay FROM pets",
                          "SELECT * FROM pets NATURAL JOIN pets", "SELECT * FROM stale"}) {
    EXPECT_THAT(error_of(ask(database, sql)).describe(),
                ::testing::AllOf(Not(HasSubstr("chip")), Not(HasSubstr("wages"))));
  }
}

TEST_F(Healing, AQuotedValueBecomesAStringOnlyWhereItNamesNoColumn) {
  Database database = open(usual_rules());
  const CheckedQuery query = must(
      database.check(R"(SELECT "name" FROM pets WHERE id = "id" AND name IN ("Rex", "O'Neil");)"));
  EXPECT_EQ(query.authored(),
            R"(SELECT "name" FROM pets WHERE id = "id" AND name IN ('Rex', 'O''Neil');)");
  EXPECT_THAT(query.repairs(), ElementsAre(HasSubstr("'Rex'"), HasSubstr("Neil")));
  EXPECT_EQ(text_of(database.run(query)), "Rex");

  expect(database,
         {{R"(SELECT count(*) FROM pets p JOIN visits ON pet_id = p.id AND name = "Rex")", "2"},
          {R"(SELECT count(*) FROM visits WHERE fee = "fee" UNION ALL
              SELECT count(*) FROM pets WHERE name <> "fee")",
           "3;2"}});
}

TEST_F(Healing, AViewWithDoubleQuotedStringsStillWorks) {
  execute(R"(CREATE VIEW dogs AS SELECT name, "woof" AS says FROM pets WHERE pet_kind = "dog")");
  Database database = open(usual_rules());
  expect(database, {{R"(SELECT "says" FROM dogs)", "woof"},
                    {R"(SELECT "sayz" FROM dogs)", "unknown_column"}});
}

TEST_F(Healing, RepairedAliasesNameTheResult) {
  Database database = open();
  const Rows rows = must(ask(database,
                             "SELECT pet_id AS 'pet', sum(fee) AS Total Fees FROM visits "
                             "GROUP BY pet ORDER BY Total Fees"));
  EXPECT_EQ(text_of(rows), "2,20;1,80");
  EXPECT_EQ(rows.columns[0].name, "pet");
  EXPECT_EQ(rows.columns[1].name, "Total Fees");
  EXPECT_EQ(rows.columns[1].type, "INTEGER");
}

}  // namespace
}  // namespace sqlore::testing
