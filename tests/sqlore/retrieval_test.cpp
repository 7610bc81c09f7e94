#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sqlore/fixture.hpp"

namespace sqlore::testing {
namespace {

using ::testing::Contains;
using ::testing::UnorderedElementsAre;

// The shop among forty tables of other subjects.
class Retrieval : public EngineTest {
 protected:
  Retrieval() {
    std::string script = "BEGIN;";
    for (const char* subject :
         {"sensor", "flight", "patient", "course", "vehicle", "recipe", "album", "hotel"}) {
      for (const char* part : {"log", "type", "review", "history", "status"}) {
        script +=
            fmt::format("CREATE TABLE {}_{} (id INTEGER PRIMARY KEY, label TEXT, created DATE);",
                        subject, part);
      }
    }
    shop.run_sql("shop.sqlite", script + "COMMIT;");
  }

  std::vector<std::string> tables(const std::string& question, std::size_t count) {
    std::vector<std::string> names;
    const Context chosen = context(question, {.max_tables = count});
    for (const ChosenTable& table : chosen.tables) names.push_back(table.table->name);
    return names;
  }

  std::vector<std::string> examples(const std::string& question) {
    std::vector<std::string> questions;
    for (const auto& query : context(question).queries) questions.push_back(query.entry->question);
    return questions;
  }

  void store(const std::string& file,
             const std::vector<std::pair<std::string, std::string>>& pairs) const {
    Json queries = Json::array();
    for (const auto& [question, sql] : pairs)
      queries.push_back({{"question", question}, {"sql", sql}});
    shop.write("knowledge/" + file, dump(queries));
  }

  void add_writers_and_books(const std::string& link) const {
    shop.run_sql("shop.sqlite",
                 "CREATE TABLE writers (id INTEGER PRIMARY KEY, pen_name TEXT);"
                 "CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT);" +
                     link);
  }

  const std::string book_question = "Titles of books by each writer's pen name";
};

TEST_F(Retrieval, FindsTablesByMeaningAndInsideGluedNames) {
  EXPECT_THAT(tables("Which clients live in which town?", 2), Contains("customers"));
  shop.run_sql("shop.sqlite", "CREATE TABLE tblinvoiceline (qty)");
  restart("embedder: none");
  EXPECT_THAT(tables("How many invoiceline rows?", 1), ElementsAre("tblinvoiceline"));
}

TEST_F(Retrieval, ABridgeComesByADeclaredKey) {
  add_writers_and_books("CREATE TABLE xr7 (a REFERENCES writers, b REFERENCES books)");
  EXPECT_THAT(tables(book_question, 3), UnorderedElementsAre("writers", "books", "xr7"));
}

TEST_F(Retrieval, ABridgeComesByANote) {
  add_writers_and_books("CREATE TABLE xr7 (a, b)");
  EXPECT_THAT(tables(book_question, 3), Not(Contains("xr7")));
  shop.write(
      "knowledge/tables/w.json",
      R"({"table": "writers", "relationships": ["See xr7.a -> writers.id, and xr7.b → books.id."]})");
  EXPECT_THAT(tables(book_question, 3), Contains("xr7"));
}

TEST_F(Retrieval, ABridgeComesByAStoredJoinAndGoesWithIt) {
  add_writers_and_books("CREATE TABLE xr7 (a, b)");
  store("queries/q.json",
        {{"Zzz", "SELECT 1 FROM writers w JOIN xr7 x ON x.a = w.id JOIN books ON books.id = x.b"}});
  EXPECT_THAT(tables(book_question, 3), Contains("xr7"));
  std::filesystem::remove(shop / "knowledge/queries/q.json");
  EXPECT_THAT(tables(book_question, 3), Not(Contains("xr7")));
}

TEST_F(Retrieval, TwoBridgesInARowComeBeforeAHub) {
  add_writers_and_books(
      "CREATE TABLE xr7 (id INTEGER PRIMARY KEY, a REFERENCES writers); CREATE TABLE xr8 (a "
      "REFERENCES xr7, b REFERENCES books);"
      "CREATE TABLE tenants (id INTEGER PRIMARY KEY)");
  std::string script =
      "ALTER TABLE writers ADD tenant_id INT; ALTER TABLE books ADD tenant_id INT;";
  for (int i = 0; i < 90; ++i) script += fmt::format("CREATE TABLE noise{} (tenant_id INT);", i);
  shop.run_sql("shop.sqlite", script);
  EXPECT_THAT(tables(book_question, 4), UnorderedElementsAre("writers", "books", "xr7", "xr8"));
}

TEST_F(Retrieval, ANumberInANameTellsTablesApart) {
  shop.run_sql("shop.sqlite", "CREATE TABLE sales_2023 (amount); CREATE TABLE sales_2024 (amount)");
  restart("embedder: none");
  EXPECT_THAT(tables("Sales amount in 2024", 1), ElementsAre("sales_2024"));
}

TEST_F(Retrieval, UniqueValuesAreNotShownUnaskedExceptThoseOfALookUpTable) {
  shop.run_sql("shop.sqlite", R"(
    CREATE TABLE api_tokens (id INTEGER PRIMARY KEY, value TEXT); INSERT INTO api_tokens VALUES (1, 'LEAK'), (2, 'LEAK');
    CREATE TABLE guests (id INTEGER PRIMARY KEY, name TEXT, ref TEXT); INSERT INTO guests VALUES (1, 'A LEAK', '4111 1111 1111 2020');
    CREATE TABLE stay_types (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO stay_types VALUES (1, 'day'), (2, 'night');
    CREATE TABLE stays (guest_id INT, api_token_id INT, stay_type_id INT))");
  EXPECT_THAT(prompt("Stays of guests by stay type and API token"),
              AllOf(HasSubstr("['day', 'night']"), HasSubstr("Table api_tokens"),
                    Not(HasSubstr("LEAK")), Not(HasSubstr("4111"))));
}

TEST_F(Retrieval, ATableWithAHundredKeysKeepsTheOneThatIsNeeded) {
  std::string script;
  std::string facts = "CREATE TABLE facts (id INTEGER PRIMARY KEY";
  for (int i = 0; i < 100; ++i) {
    script += fmt::format("CREATE TABLE dim{} (id INTEGER PRIMARY KEY);", i);
    facts += fmt::format(", k{0} REFERENCES dim{0}", i);
  }
  shop.run_sql("shop.sqlite", script + "CREATE TABLE depots (id INTEGER PRIMARY KEY);" + facts +
                                  ", wh REFERENCES depots, freight_cost REAL)");
  EXPECT_THAT(prompt("Freight cost per depot"),
              AllOf(HasSubstr("freight_cost"), HasSubstr("wh -> depots.id")));
}

TEST_F(Retrieval, KeysAreInferredOnlyWhereNamesAndTypesLeaveNoDoubt) {
  add_writers_and_books(
      "CREATE TABLE xr7 (WriterID INT, book_id INT, order_id TEXT, owner_id INT, id INT, valid "
      "INT, phone_number TEXT);"
      "CREATE TABLE sims (phone_number TEXT PRIMARY KEY); CREATE TABLE marks (valid INT PRIMARY "
      "KEY)");
  EXPECT_THAT(
      prompt(book_question),
      HasSubstr("- WriterID int -> writers.id (inferred)\n"
                "- book_id int -> books.id (inferred)\n"
                "- order_id text\n- owner_id int\n- id int\n- valid int\n- phone_number text\n"));
}

TEST_F(Retrieval, AValueBringsItsTableAndGoesIntoThePrompt) {
  const Context chosen = context("What about ceder mills?", {.max_tables = 1});
  EXPECT_EQ(chosen.tables.at(0).table->name, "customers");
  EXPECT_THAT(chosen.prompt.per_question, HasSubstr("customers.name = 'Cedar Mills'"));
  shop.run_sql("shop.sqlite", "INSERT INTO customers (name) VALUES ('L''Été Ltd')");
  EXPECT_THAT(prompt("Orders of l'ete"), HasSubstr("customers.name = 'L''Été Ltd'"));
  EXPECT_THAT(prompt("Who has secret 1?"), Not(HasSubstr("SECRET")));
}

TEST_F(Retrieval, EnumerationsAndFormatsAreShownButNotPeople) {
  shop.run_sql(
      "shop.sqlite",
      R"(CREATE TABLE tickets (state TEXT, opened TEXT, email TEXT, contact TEXT, last_name TEXT);
    INSERT INTO tickets SELECT iif(id % 2, 'open', 'shut'), id || '/03/2026', 'a@b.example', '555 010 ' || id, 'PERSON' FROM orders)");
  EXPECT_THAT(prompt("tickets"),
              HasSubstr("- state text ['open', 'shut']\n- opened text e.g. '1/03/2026'\n"
                        "- email text\n- contact text\n- last_name text\n"));
}

TEST_F(Retrieval, OneSettingKeepsEveryStoredValueFromTheModel) {
  restart(
      "send_values: false\ntools: {names: {description: Names, query: SELECT name FROM "
      "customers}}");
  const Answer first = ask(
      "Where is ceder based?",
      {call("introspect_schema", R"({"table_name": "customers", "include_sample_data": true})"),
       call("names", "{}"), run_sql("SELECT json_extract('{}', name) FROM customers"),
       run_sql("SELECT * FROM customers"), say("```sql\nSELECT max(city) FROM customers\n```")});
  EXPECT_EQ(only_cell(first), Cell("Porto"));
  ask("And their orders?", {say("Which orders?")}, first.conversation);
  for (const std::string& request : model.requests()) {
    for (const char* value : {"Cedar", "Alder", "Porto", "enterprise", "2026-01-"}) {
      EXPECT_THAT(request, Not(HasSubstr(value)));
    }
  }
}

TEST_F(Retrieval, ThreeExamplesShowThreeShapesWhateverTheirValues) {
  const auto in = [](const char* what, const char* city) {
    return fmt::format("SELECT {} FROM customers WHERE city = '{}'", what, city);
  };
  store("queries/q.json",
        {{"How many customers are in Lima?", in("count(*)", "Lima")},
         {"How many customers are in Oslo?", in("count(*)", "Oslo")},
         {"How many customers are in Cork?",
          "select COUNT(*) AS n FROM \"Customers\" c WHERE c.city = 'Cork';"},
         {"Name the customers in Porto", in("name", "Porto")},
         {"Which tiers do customers in Porto have?", in("customer_tier", "Porto")},
         {"How many flights were late?", "SELECT count(*) FROM flight_log"}});
  EXPECT_THAT(examples("How many customers are in Porto?"),
              ElementsAre(HasSubstr("How many customers"), HasSubstr("Porto"), HasSubstr("Porto")));
  EXPECT_EQ(examples("Number of customers in Oslo").at(0), "How many customers are in Oslo?");
  EXPECT_THAT(examples("How many recipes use garlic?"), IsEmpty());
  EXPECT_THAT(must(engine->search("Cork")).at(0).title, HasSubstr("Cork"));
}

TEST_F(Retrieval, VerifiedRanksAboveLearned) {
  store("learned/a.json", {{"Total sales in 2025", "SELECT 1 FROM orders"}});
  store("queries/b.json", {{"Total sales in 2024", "SELECT sum(total_cents) FROM orders"}});
  EXPECT_THAT(examples("Total sales in 2026"),
              ElementsAre("Total sales in 2024", "Total sales in 2025"));
  store("learned/a.json", {{"What is the largest order?", "SELECT 1 FROM orders"}});
  store("queries/b.json", {{"Largest order", "SELECT max(total_cents) FROM orders"}});
  EXPECT_THAT(examples("What is the largest order?"),
              ElementsAre("Largest order", "What is the largest order?"));
}

TEST_F(Retrieval, ASimilarQueryAndANamedMetricBringTheirTables) {
  store("queries/q.json",
        {{"How many widgets were frobbed in 2025?", "SELECT count(*) FROM sensor_log"}});
  shop.write(
      "knowledge/business/m.json",
      R"json({"metrics": [{"name": "Guest Delight Index (GDI)", "table": "album_type, course_log"}, {"name": "NRR", "calculation": "sum(hotel_log.id)"}]})json");
  EXPECT_THAT(tables("How many widgets were frobbed in 2026?", 1), ElementsAre("sensor_log"));
  EXPECT_THAT(tables("What is NRR?", 1), ElementsAre("hotel_log"));
  EXPECT_THAT(tables("What is our GDI?", 2), UnorderedElementsAre("album_type", "course_log"));
}

TEST_F(Retrieval, RulesAndLearningsFollowTheirTablesAmongHundreds) {
  Json rules = Json::array({"Always round to two places"});
  for (int i = 0; i < 200; ++i)
    rules.push_back(fmt::format("Purchase total number {} is a sum of money", i));
  const Json gotchas =
      Json::parse(R"([{"issue": "Zebra stripes", "tables_affected": ["main.Orders"]},
    "Giraffes graze on orders", {"issue": "Okapi", "tables_affected": ["recipe_log"]}])");
  shop.write("knowledge/business/r.json", dump(Json{{"rules", rules}, {"gotchas", gotchas}}));
  shop.write("knowledge/learnings/l.json",
             R"({"description": "Lemurs leap", "tables": ["orders"]})");
  for (const std::size_t budget : {600U, 1000U, 8000U}) {
    const Context chosen =
        context("Sum of purchase totals in cents", {.max_tables = 2, .budget = budget});
    EXPECT_THAT(chosen.prompt.whole(),
                AllOf(HasSubstr("Table orders"), HasSubstr("Zebra"), HasSubstr("Giraffes"),
                      HasSubstr("Lemurs"), Not(HasSubstr("Okapi"))));
  }
  EXPECT_THAT(prompt("Sum of purchase totals"), HasSubstr("Always round"));
  ask("Totals?",
      {call("introspect_schema", R"({"table_name": "recipe_log"})"), say("Which totals?")});
  EXPECT_THAT(Json::parse(last_request())["messages"].back()["content"].get<std::string>(),
              HasSubstr("Okapi"));
}

TEST_F(Retrieval, ATableWhoseGotchasDoNotFitIsLeftOutWithThem) {
  const std::string issue = "Mind this" + std::string(2000, '!');
  shop.write("knowledge/business/r.json",
             dump(Json{{"gotchas", {{{"issue", issue}, {"tables_affected", {"customers"}}}}}}));
  EXPECT_THAT(context("Total cents of orders", {.budget = 1500}).prompt.whole(),
              AllOf(HasSubstr("Table orders"), Not(HasSubstr("Table customers"))));
}

TEST_F(Retrieval, AWideTableKeepsItsKeysAndTheColumnsThatMeanTheQuestion) {
  std::string wide = "CREATE TABLE staff (id INTEGER PRIMARY KEY";
  for (int i = 0; i < 300; ++i) wide += fmt::format(", attr{} TEXT", i);
  shop.run_sql("shop.sqlite", wide +
                                  ", yearly_wage REAL, zone TEXT, customer_id INT); INSERT INTO "
                                  "staff (zone) VALUES ('Algarve')");
  EXPECT_THAT(prompt("What salary do staff in Algarve earn?"),
              AllOf(HasSubstr("yearly_wage"), HasSubstr("- zone"),
                    HasSubstr("customer_id int -> customers.id"), HasSubstr("more columns)")));
}

}  // namespace
}  // namespace sqlore::testing
