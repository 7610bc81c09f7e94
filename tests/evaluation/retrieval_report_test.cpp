#include "evaluation/retrieval_report.hpp"

#include <gmock/gmock.h>

#include "support/results.hpp"
#include "support/shop.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Cases, ReadTheSameFromEveryForm) {
  const Scratch scratch;
  const std::pair<const char*, const char*> files[] = {
      {"a.jsonl",
       "\xEF\xBB\xBF{\"id\": 7, \"db\": \"x\", \"question\": \"Q\", \"sql\": \"SELECT 1 FROM t, "
       "u\"}\r\n\r\n"},
      {"b.json",
       R"([{"question_id": 7, "db_id": "x", "Question": "Q", "SQL": "SELECT 1 FROM t, u"}])"},
      {"c.json",
       R"({"cases": [{"name": "7", "connection": "x", "question": "Q", "tables": "t, u"}]})"},
      {"d.YML", "- {id: 7, db: x, question: Q, tables: [t, u]}"}};
  for (const auto& [name, text] : files) {
    const Case read = must(read_cases(scratch.write(name, text))).at(0);
    EXPECT_EQ(read.id + read.connection + read.question, "7xQ") << name;
    EXPECT_THAT(read.tables, ElementsAre("t", "u")) << name;
  }
}

TEST(Cases, AMistakeIsNamedWithItsLine) {
  const Scratch scratch;
  const auto problem = [&](const char* text) {
    return error_of(read_cases(scratch.write("a.jsonl", text))).message;
  };
  EXPECT_THAT(problem("{\"question\": \"Q\"}\n{\"qestion\": \"Q\"}"),
              HasSubstr("line 2: a case needs"));
  EXPECT_THAT(problem("\n\n{oops"), HasSubstr("line 3"));
  EXPECT_THAT(problem(""), HasSubstr("no cases"));
}

class Report : public ::testing::Test {
 protected:
  Figure figure(const std::vector<Case>& cases, const std::string& key,
                const RetrievalOptions& options = {}) const {
    const RetrievalReport report = must(evaluate_retrieval(
        must(load_config({.config = shop / "sqlore.yaml"})), cases, options, {}, {}));
    return report.figures.at(static_cast<std::size_t>(
        std::ranges::find(report.figures, key, &Figure::key) - report.figures.begin()));
  }
  Shop shop;
};

TEST_F(Report, ACaseNeedsAllOfItsTablesInItsOwnConnection) {
  shop.run_sql("crm.sqlite", "CREATE TABLE leads (id)");
  shop.configure("  crm: crm.sqlite");
  const Figure tables =
      figure({{"a", "Orders by customer", "shop", "", {"Orders", "main.customers"}},
              {"b", "Orders by region", "shop", "", {"orders", "regions"}},
              {"c", "Orders", "crm", "", {"orders"}},
              {"d", "No gold"}},
             "tables_at_5");
  EXPECT_EQ(tables.total, 3U);
  EXPECT_THAT(tables.missed, ElementsAre("b", "c"));
}

TEST_F(Report, ExamplesAreJudgedOnlyWhereOneCouldBeFoundAndNothingIsWritten) {
  const auto with = [](const char* id, const char* question, const char* sql, const char* split) {
    return Case{.id = id, .question = question, .sql = sql, .split = split};
  };
  const Figure examples = figure(
      {with("a", "Orders above 5 cents", "SELECT id FROM orders WHERE total_cents > 5", "train"),
       with("b", "Orders above 9 cents", "SELECT id FROM orders WHERE total_cents > 9", "test"),
       with("c", "Zebra weather", "SELECT id FROM orders WHERE total_cents > 1", "test"),
       with("d", "Count orders", "SELECT count(*) FROM orders", "test")},
      "example");
  EXPECT_EQ(examples.total, 2U);
  EXPECT_THAT(examples.missed, ElementsAre("c"));
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Report, EvidenceIsLoadedOnlyIntoAFolderWithNoRules) {
  const std::vector<Case> cases{
      {.id = "a", .question = "Big orders", .evidence = "Big is over 900. Use cents."}};
  EXPECT_THAT(figure(cases, "evidence").missed, IsEmpty());
  shop.write("knowledge/business/r.json", R"({"rules": ["Big is over 900."]})");
  EXPECT_THAT(figure(cases, "evidence").missed, ElementsAre("a"));
}

}  // namespace
}  // namespace sqlore::testing
