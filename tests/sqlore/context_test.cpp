#include <thread>

#include <fmt/format.h>

#include "sqlore/fixture.hpp"
#include "support/variable.hpp"

namespace sqlore::testing {
namespace {

using ::testing::Contains;

class Layers : public EngineTest {
 protected:
  Layers() {
    shop.write("knowledge/tables/orders.json",
               R"({"table": "Orders", "description": "One row a purchase",
      "columns": {"total_cents": "never in euros", "gone": "was dropped"},
      "data_quality_notes": ["Dates are text"], "use_cases": ["Sales reports"]})");
    shop.write("knowledge/business/rules.json", R"({"business_rules": ["The year starts in April"],
      "metrics": [{"name": "Revenue", "definition": "Money taken", "table": "orders", "calculation": "sum(total_cents) / 100.0"}]})");
    shop.write("knowledge/queries/q.json", R"([
      {"question": "What is our total revenue?", "sql": "SELECT sum(total_cents) FROM orders"},
      {"question": "每个城市有多少客户", "sql": "SELECT city, count(*) FROM customers GROUP BY 1"}])");
    shop.write("knowledge/learnings/l.json",
               R"({"description": "Revenue of early orders is estimated"})");
    shop.write("knowledge/docs/guide.md", "# Revenue policy\n\nRevenue is booked on dispatch.\n");
  }

  void add_tables(int count) {
    std::string script = "BEGIN;";
    for (int i = 0; i < count; ++i)
      script += fmt::format("CREATE TABLE sensor{} (id INTEGER PRIMARY KEY, volts REAL);", i);
    shop.run_sql("shop.sqlite", script + "COMMIT;");
  }

  static std::vector<std::string> names(const Context& chosen) {
    std::vector<std::string> tables;
    for (const ChosenTable& table : chosen.tables) tables.push_back(table.table->name);
    return tables;
  }

  static std::size_t left_out(const Context& chosen, std::string_view layer) {
    std::size_t count = 0;
    for (const LeftOut& group : chosen.left_out) count += group.layer == layer ? group.count : 0;
    return count;
  }
};

TEST_F(Layers, AllAreInThePrompt) {
  const std::string text = prompt("How much revenue did we make?");
  for (const char* part :
       {"SQLite", "Today is ", "One row a purchase", "total_cents integer: never in euros",
        "customer_id integer -> customers.id", "how much support they get", "Dates are text",
        "Sales reports", "sum(total_cents) / 100.0", "starts in April",
        "What is our total revenue?", "early orders", "booked on dispatch"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(text, AllOf(Not(HasSubstr("was dropped")), Not(HasSubstr("GROUP BY"))));
}

TEST_F(Layers, RetrieveByMeaningAndInChinese) {
  EXPECT_THAT(context("How much income did the firm earn overall?").queries.at(0).entry->question,
              HasSubstr("revenue"));
  EXPECT_THAT(context("各城市的客户数量").queries.at(0).entry->sql, HasSubstr("GROUP BY"));
  EXPECT_THAT(context("Will it rain on Sunday?").queries, IsEmpty());
}

TEST_F(Layers, TheStablePartIsTheSameForEveryQuestion) {
  const Prompt first = context("Revenue?").prompt;
  const Prompt second = context("When does the year start for customers?").prompt;
  EXPECT_EQ(first.stable, second.stable);
  EXPECT_THAT(first.stable,
              AllOf(HasSubstr("Table orders"), HasSubstr("April"), Not(HasSubstr("Today"))));
}

TEST_F(Layers, TheSchemaIsWholeUpToTwentyTables) {
  add_tables(18);
  EXPECT_TRUE(context("Revenue?").whole_schema);
  shop.run_sql("shop.sqlite", "CREATE TABLE one_more (a)");
  const Context chosen = context("Purchases of each customer");
  EXPECT_FALSE(chosen.whole_schema);
  EXPECT_THAT(names(context("Purchases of each customer", {.max_tables = 2})),
              ::testing::UnorderedElementsAre("orders", "customers"));
  EXPECT_EQ(chosen.tables.size() + left_out(chosen, "tables"), 21U);
  EXPECT_THAT(chosen.prompt.per_question,
              AllOf(HasSubstr("# Other tables"), HasSubstr("sensor17")));
}

TEST_F(Layers, EitherModeCanBeForced) {
  restart("context: {schema: relevant}");
  EXPECT_FALSE(context("Revenue?").whole_schema);
  add_tables(40);
  restart("context: {schema: whole}");
  EXPECT_THAT(context("Revenue?").tables, SizeIs(42));
}

TEST_F(Layers, AnyBudgetHoldsAndWhatIsLeftOutIsReported) {
  add_tables(30);
  for (std::size_t budget = 400; budget < 1500; budget += 37) {
    const Context chosen = context("Revenue of orders", {.budget = budget});
    EXPECT_LE(chosen.tokens, budget);
    EXPECT_EQ(chosen.tables.size() + left_out(chosen, "tables"), 32U);
    EXPECT_EQ(chosen.rules.size() + left_out(chosen, "rules"), 2U);
    if (budget > 500) {
      EXPECT_THAT(names(chosen), Contains("orders")) << budget;
    }
  }
  EXPECT_THAT(error_of(engine->context("Revenue", {.budget = 20})).message, HasSubstr("too small"));
}

TEST_F(Layers, AHugeSchemaKeepsTheNeededColumnsAndJoinKeys) {
  add_tables(1000);
  std::string wide = "CREATE TABLE shipments (id INTEGER PRIMARY KEY";
  for (int i = 0; i < 800; ++i) wide += fmt::format(", field{} TEXT", i);
  shop.run_sql("shop.sqlite", wide + ", carrier_name TEXT, order_id REFERENCES orders)");
  restart("limits: {context_tokens: 6000}\nembedder: none");
  const Context chosen = context("Which carrier has the most shipments?");
  EXPECT_LE(chosen.tokens, 6000U);
  EXPECT_THAT(chosen.prompt.whole(),
              AllOf(HasSubstr("carrier_name"), HasSubstr("order_id -> orders.id"),
                    HasSubstr("Table orders"), HasSubstr("more columns)")));
  EXPECT_EQ(left_out(chosen, "columns"), 1U);
}

TEST_F(Layers, NothingRestrictedIsShown) {
  shop.write("knowledge/tables/x.json", R"([{"table": "salaries", "description": "LEAK"},
    {"table": "customers", "description": "Buyers", "columns": {"ssn": "LEAK", "city": "LEAK, as on the SSN card"},
     "relationships": ["LEAK id -> salaries.id"], "data_quality_notes": ["Keep this lesson"]}])");
  shop.write("knowledge/business/x.json",
             R"({"metrics": [{"name": "Pay LEAK", "table": "orders, Salaries"}],
    "business_rules": ["LEAK: mask customers.ssn"]})");
  shop.write("knowledge/queries/x.json",
             R"({"question": "Pay LEAK", "sql": "SELECT * FROM \"salaries\""})");
  shop.write("knowledge/docs/x.md", "LEAK: pay is in `salaries`.");
  const Context chosen = context("Pay of customers");
  EXPECT_THAT(chosen.prompt.whole(),
              AllOf(HasSubstr("Buyers"), HasSubstr("Keep this lesson"), Not(HasSubstr("LEAK")),
                    Not(HasSubstr("salaries")), Not(HasSubstr("- ssn"))));
  EXPECT_EQ(left_out(chosen, "entries"), 4U);
  for (const SearchHit& hit : must(engine->search("Pay LEAK salaries")))
    EXPECT_THAT(hit.title, Not(HasSubstr("LEAK")));
}

TEST_F(Layers, AColumnHiddenInOneTableMayBeDescribedInAnother) {
  shop.run_sql("shop.sqlite", "CREATE TABLE vendors (ssn TEXT)");
  shop.write("knowledge/business/x.json",
             R"({"rules": ["The ssn of vendors is public", "The ssn of customers is long"]})");
  EXPECT_THAT(prompt("ssn"), AllOf(HasSubstr("is public"), Not(HasSubstr("is long"))));
}

TEST_F(Layers, FollowTheFolderAndSurviveABrokenFile) {
  EXPECT_THAT(prompt("Revenue?"), HasSubstr("April"));
  shop.write("knowledge/business/rules.json",
             R"({"business_rules": ["The year starts in March"]})");
  shop.write("knowledge/tables/orders.json", "{\n\"table\": oops}");
  std::filesystem::remove(shop / "knowledge/docs/guide.md");
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(prompt("Revenue?"),
                AllOf(HasSubstr("March"), Not(HasSubstr("April")), Not(HasSubstr("dispatch")),
                      Not(HasSubstr("a purchase"))));
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("tables/orders.json:2")));
}

TEST_F(Layers, OfflineItSaysSoOnceAndUsesKeywords) {
  const Variable cache("XDG_CACHE_HOME", (shop / "empty").string());
  const Variable offline("HF_HUB_OFFLINE", "1");
  for (const char* question : {"total revenue", "客户的城市"}) {
    const Context chosen = context(question);
    EXPECT_FALSE(chosen.by_meaning);
    EXPECT_THAT(chosen.queries, SizeIs(1));
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("keywords only")));
}

TEST_F(Layers, ATemplateReplacesThePromptAndKnowledgeStaysText) {
  shop.write("knowledge/business/rules.json",
             R"({"rules": ["Keep {{ date }} and {# per question #}"]})");
  shop.write("prompt.txt", "## {{ dialect }}\n{# per question #}{{ rules }}");
  restart("context: {prompt: prompt.txt}");
  const Prompt written = context("Revenue?").prompt;
  EXPECT_EQ(written.stable, "## SQLite\n");
  EXPECT_EQ(written.per_question, "- Keep {{ date }} and {# per question #}\n");
  EXPECT_THAT(error_of(PromptTemplate::parse("\n{{ tabels }}")).message,
              AllOf(HasSubstr("at 2:"), HasSubstr("tabels")));
}

TEST_F(Layers, KnowledgeBelongsToItsConnectionAndOneThatIsDownStopsNothing) {
  shop.run_sql("crm.sqlite", "CREATE TABLE orders (id)");
  shop.write("knowledge/tables/crm.json",
             R"({"connection": "crm", "table": "orders", "description": "Quotes"})");
  restart("  crm: {url: crm.sqlite, description: Sales pipeline}\n  old: {url: missing.sqlite}");
  EXPECT_THAT(prompt("Orders?"), AllOf(HasSubstr("(connection crm)"), HasSubstr("Sales pipeline")));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("missing.sqlite")));
  EXPECT_THAT(context("Orders?", {"shop"}).prompt.whole(), Not(HasSubstr("Quotes")));
}

TEST_F(Layers, ReadersAndALearnerShareOneEngine) {
  const std::jthread reader([&] {
    for (int i = 0; i < 20; ++i) EXPECT_THAT(prompt("Revenue?"), HasSubstr("April"));
  });
  for (int i = 0; i < 10; ++i) {
    const std::string question = fmt::format("Order number {}?", i);
    must(engine->teach(question, fmt::format("SELECT * FROM orders WHERE id = {}", i)));
    EXPECT_EQ(context(question).queries.at(0).entry->question, question);
  }
}

}  // namespace
}  // namespace sqlore::testing
