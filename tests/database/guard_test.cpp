#include "database/clinic.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Guard = Clinic;

TEST_F(Guard, RunsOrdinaryReadsWithAndWithoutRules) {
  for (const AccessRules& rules : {AccessRules{}, usual_rules()}) {
    Database database = open(rules);
    expect(
        database,
        {{"/* delete */ SELECT id FROM visits WHERE reason = 'drop; table'; -- wages", "1"},
         {"SELECT replace(last_update, '-', '') FROM visits LIMIT 1", "20250101"},
         {"SELECT sum(fee) OVER (ORDER BY id ROWS 1 PRECEDING) FROM visits", "30;80;70"},
         {"WITH a AS (WITH b AS (SELECT fee FROM visits) SELECT * FROM b) SELECT max(fee) FROM a",
          "50"},
         {"WITH wages AS (SELECT 7 AS pay) SELECT count(*), max(pay) FROM wages", "1,7"},
         {"SELECT value FROM json_each('[4, 5]')", "4;5"},
         {"VALUES (1), (2);", "1;2"},
         {"SELECT pets.name FROM (pets JOIN visits v ON v.pet_id = pets.id) WHERE fee = 20", "Tom"},
         {"SELECT p.id FROM (pets) p WHERE name = 'REX'", "1"},
         {"SELECT main.pets.name FROM main.pets WHERE rowid = 2", "Tom"},
         {"SELECT count(*) FROM pets NATURAL JOIN visits", "2"},
         {"SELECT count(*) FROM 'pets' NOT INDEXED JOIN visits USING (id)", "2"},
         {"SELECT (SELECT count(*) chip FROM pets ORDER BY chip)", "2"}});
  }
}

TEST_F(Guard, RefusesAllButOneReadAndChangesNothing) {
  const std::string before = scratch.read("clinic.db");
  const std::string copy = (scratch / "copy.db").string();
  Database database = open();
  expect(database, {{"UPDATE visits SET fee = 0", "not_read_only"},
                    {"WITH a AS (SELECT 1) DELETE FROM visits", "not_read_only"},
                    {"WITH a AS (SELECT 1) REPLACE INTO wages VALUES (1, 2)", "not_read_only"},
                    {"WITH a AS (UPDATE visits SET fee = 0) SELECT * FROM a", "not_read_only"},
                    {"SELECT * INTO other FROM visits", "not_read_only"},
                    {"/* */ COMMIT; DELETE FROM visits", "not_read_only"},
                    {"pragma journal_mode = wal", "not_read_only"},
                    {"VACUUM INTO '" + copy + "'", "not_read_only"},
                    {"ATTACH '" + copy + "' AS c", "not_read_only"},
                    {"SELECT \"load_extension\"('x')", "not_read_only"},
                    {"SELECT 1; SELECT 2", "multiple_statements"},
                    {std::string("SELECT 1\0 + 1", 13), "syntax"},
                    {"SELEC 1", "syntax"},
                    {"I cannot tell; sorry.", "syntax"},
                    {" -- nothing", "syntax"},
                    {"SELECT 'open", "syntax"},
                    {"SELECT " + std::string(300, '(') + "1" + std::string(300, ')'), "too_large"},
                    {"SELECT '" + std::string(300'000, 'x') + "'", "too_large"},
                    {"SELECT sum(fee) FROM visits", "100"}});
  EXPECT_EQ(scratch.read("clinic.db"), before);
  EXPECT_THAT(scratch.files(""), ElementsAre("clinic.db"));
}

TEST_F(Guard, TheDatabaseRefusesWhatTheTextDoesNotShow) {
  execute("CREATE VIEW loader AS SELECT fts3_tokenizer('simple')");
  Database database = open();
  EXPECT_FALSE(ask(database, "SELECT * FROM loader"));
}

TEST_F(Guard, RefusesADeniedTableHoweverItIsNamed) {
  execute("ANALYZE");
  Database database = open(usual_rules());
  for (const char* from :
       {"WAGES", "[wages]", "`wages`", "'wages'", "main.\"wages\"", "pets, wages",
        "pets window, wages", "(pets JOIN (wages))", "nowhere, wages", "pets WHERE (1, 2) IN wages",
        "json_each((SELECT count(*) FROM wages))", "(WITH wages AS (SELECT 1) SELECT 1), wages",
        "(WITH wages AS (SELECT 1) SELECT 1 FROM main.wages)", "sqlite_master",
        "temp.sqlite_schema", "sqlite_stat1", "dbstat", "pragma_table_info('wages')",
        "pragma_table_list"}) {
    expect(database, {{std::string("SELECT count(*) FROM ") + from, "table_denied"}});
  }
  Database unrestricted = open();
  expect(unrestricted, {{"SELECT count(*) FROM pragma_table_info('wages')", "2"}});
}

TEST_F(Guard, RefusesAHiddenColumnHoweverItIsReached) {
  execute("CREATE TABLE scans (chip TEXT); INSERT INTO scans VALUES ('PRIVATE-1')");
  Database database = open(usual_rules());
  for (const char* sql : {
           "SELECT CHIP FROM pets",
           "SELECT p.'chip' FROM pets p",
           "SELECT main.pets.chip FROM pets",
           "SELECT id FROM pets ORDER BY \"chip\"",
           "SELECT id FROM pets WHERE name = \"chip\"",
           "SELECT q.chip FROM (SELECT * FROM pets) q",
           "SELECT name FROM scans JOIN pets USING (chip)",
           "SELECT name FROM scans NATURAL JOIN pets",
           "SELECT name FROM pets NATURAL JOIN (SELECT 'PRIVATE-1' AS chip)",
           "SELECT 1 FROM scans WHERE chip IN (SELECT chip FROM pets)",
       }) {
    expect(database, {{sql, "column_hidden"}});
  }
  expect(database, {{"SELECT count(s.chip) FROM scans s, pets", "2"}});
}

TEST_F(Guard, AStarLeavesOutHiddenColumns) {
  Database database = open(usual_rules());
  expect(database,
         {{"SELECT * FROM pets INDEXED BY pets_by_chip", "1,Rex,dog;2,Tom,cat"},
          {"SELECT p.*, fee FROM visits, pets p WHERE pet_id = p.id AND fee < 25", "2,Tom,cat,20"},
          {"SELECT (1, 'Rex', 'dog') IN pets", "1"},
          {"WITH c(a, b, c, d) AS (SELECT * FROM pets) SELECT c FROM c", "query_failed"}});
}

TEST_F(Guard, ProjectionShowsInNeitherNamesNorStoredText) {
  Database database = open(usual_rules());
  const std::string sql =
      "SELECT NAME, (SELECT count(*) FROM Pets), (SELECT 1 FROM Pets p) FROM pets";
  const CheckedQuery query = must(database.check(sql));
  EXPECT_EQ(query.authored(), sql);
  EXPECT_THAT(query.tables(), ElementsAre("pets"));
  const Rows rows = must(database.run(query));
  EXPECT_EQ(rows.columns[0].name, "name");
  EXPECT_EQ(rows.columns[0].type, "TEXT");
  EXPECT_EQ(rows.columns[1].name, "(SELECT count(*) FROM Pets)");
  EXPECT_EQ(rows.columns[2].name, "(SELECT 1 FROM Pets p)");
}

TEST_F(Guard, ProjectionNeverMistakesWhoseRowidIsMeant) {
  execute("CREATE TABLE orders (oid); INSERT INTO orders VALUES (9)");
  Database database = open(usual_rules());
  expect(database, {{"SELECT oid, p.rowid FROM orders, pets p WHERE p.id = 2", "9,2"},
                    {"SELECT * FROM pets WHERE id IN (SELECT rowid FROM orders)", "1,Rex,dog"},
                    {"SELECT 1 FROM orders WHERE EXISTS (SELECT * FROM pets WHERE rowid = 2)",
                     "query_failed"}});
}

TEST_F(Guard, HidesWhatGivesAHiddenColumnAway) {
  execute(R"(CREATE TABLE tags (code INTEGER PRIMARY KEY, colour, twice AS (next * 2),
                                next AS ("code" + 1), loud AS (upper(colour)));
             INSERT INTO tags VALUES (77, 'red');
             CREATE VIEW tag_rows AS SELECT rowid AS n FROM tags)");
  Database database = open({.hidden_columns = {{"tags", {"code"}}}});
  expect(database, {{"SELECT * FROM tags", "red,RED"},
                    {"SELECT rowid FROM tags", "column_hidden"},
                    {"SELECT t._rowid_ FROM tags t", "column_hidden"},
                    {"SELECT twice FROM tags", "column_hidden"},
                    {"SELECT * FROM tag_rows", "table_denied"}});
}

TEST_F(Guard, RefusesViewsOverRestrictedDataUnlessTrusted) {
  execute(R"(CREATE VIEW staff AS SELECT vet FROM wages;
             CREATE VIEW headcount AS SELECT count(*) FROM staff;
             CREATE VIEW chips AS WITH c AS (SELECT chip FROM pets) SELECT count(chip) FROM c;
             CREATE VIEW everything AS SELECT * FROM (SELECT * FROM pets);
             CREATE VIEW matched AS SELECT name FROM (SELECT 'x' chip) JOIN pets USING (chip);
             CREATE VIEW objects AS SELECT name FROM sqlite_master;
             CREATE VIEW names AS SELECT name, v.* FROM pets JOIN visits v ON pet_id = pets.id;
             CREATE VIEW second_names AS SELECT name FROM names)");
  Database database = open(usual_rules());
  for (const char* view : {"staff", "headcount", "chips", "everything", "matched", "objects"}) {
    const Error error = error_of(ask(database, std::string("SELECT 1 FROM ") + view));
    EXPECT_EQ(error.code, Code::table_denied) << view;
    EXPECT_THAT(error.describe(), Not(HasSubstr("wages")));
    EXPECT_THAT(must(database.catalog())->denied_tables, ::testing::Contains(view));
  }
  expect(database, {{"SELECT count(*) FROM second_names", "3"}});

  AccessRules rules = usual_rules();
  rules.trusted_views = {"head*", "chips"};
  Database trusting = open(rules);
  expect(trusting,
         {{"SELECT * FROM headcount, chips", "1,2"},
          {"SELECT * FROM staff", "table_denied"},
          {"WITH chips AS (SELECT chip FROM pets) SELECT * FROM chips", "column_hidden"}});

  Database allowing = open({.allowed_tables = {"staff", "pets"}});
  expect(allowing, {{"SELECT * FROM staff", "table_denied"}, {"SELECT count(*) FROM pets", "2"}});
}

TEST_F(Guard, AViewsOwnColumnCanBeHidden) {
  execute(R"(CREATE VIEW fees AS SELECT id, fee AS price FROM visits;
             CREATE VIEW prices AS SELECT price FROM fees)");
  Database database = open({.hidden_columns = {{"fees", {"price"}}}});
  expect(database, {{"SELECT * FROM fees", "1;2;3"}, {"SELECT * FROM prices", "table_denied"}});
}

TEST_F(Guard, VirtualTablesWorkButDoNotLeak) {
  execute(R"(CREATE VIRTUAL TABLE notes USING fts5(body);
             INSERT INTO notes VALUES ('sore paw'), ('fine');
             CREATE TABLE notes_stat (n);
             CREATE VIRTUAL TABLE pens USING rtree(id, low, high);
             INSERT INTO pens VALUES (1, 0, 5);
             CREATE VIRTUAL TABLE by_name USING fts5(name, content=pets, content_rowid=id);
             INSERT INTO by_name (by_name) VALUES ('rebuild');
             CREATE VIRTUAL TABLE by_chip USING fts5(chip, content='pets');
             CREATE VIRTUAL TABLE by_pay USING fts4(content="wages");
             CREATE VIRTUAL TABLE chip_terms USING fts5vocab(by_chip, row);
             CREATE VIRTUAL TABLE pages USING dbstat;
             CREATE VIRTUAL TABLE letters USING fts5(title, body))");
  AccessRules rules = usual_rules();
  rules.hidden_columns["letters"] = {"body"};
  Database database = open(rules);
  expect(database, {{"SELECT body FROM notes WHERE notes MATCH 'paw' ORDER BY rank", "sore paw"},
                    {"SELECT highlight(by_name, 0, '<', '>') FROM by_name('tom')", "<Tom>"},
                    {"SELECT id FROM pens WHERE low < 3", "1"},
                    {"SELECT count(*) FROM notes_stat", "0"}});
  for (const char* table : {"by_chip", "by_chip('x')", "by_pay", "chip_terms", "pages", "letters",
                            "letters_content", "by_chip_data"}) {
    expect(database, {{std::string("SELECT * FROM ") + table, "table_denied"}});
  }
}

TEST_F(Guard, RulesTakePatterns) {
  const std::pair<AccessRules, const char*> cases[] = {
      {{.denied_tables = {"main.*"}}, "table_denied"},
      {{.denied_tables = {"MAIN.P?TS"}}, "table_denied"},
      {{.denied_tables = {"*e*s"}}, "table_denied"},
      {{.denied_tables = {"scratch.*", "m*", "pet"}}, "1,Rex,PRIVATE-9,dog"},
      {{.allowed_tables = {"p*"}, .denied_tables = {"pets"}}, "table_denied"},
      {{.allowed_tables = {"v*"}}, "table_denied"},
      {{.hidden_columns = {{"*", {"CHIP", "*_kind"}}}}, "1,Rex"},
      {{.hidden_columns = {{"pets", {"*"}}}}, "table_denied"},
  };
  for (const auto& [rules, outcome] : cases) {
    Database database = open(rules);
    expect(database, {{"SELECT * FROM pets LIMIT 1", outcome}});
  }
}

TEST_F(Guard, ChecksAgainWhenTheSchemaChangesBeforeTheRun) {
  execute("CREATE VIEW report AS SELECT name FROM pets");
  Database database = open({.denied_tables = {"wages"}, .hidden_columns = {{"*", {"pin"}}}});
  const CheckedQuery report = must(database.check("SELECT * FROM report"));
  const CheckedQuery visit = must(database.check("SELECT * FROM visits WHERE id = 2"));
  execute(R"(DROP VIEW report; CREATE VIEW report AS SELECT pay FROM wages;
             ALTER TABLE visits ADD pin DEFAULT 'PRIVATE')");
  EXPECT_EQ(text_of(database.run(report)), "table_denied");
  EXPECT_EQ(text_of(database.run(visit)), "2,1,50,limp,2025-02-01");
}

TEST_F(Guard, AQueryCheckedElsewhereMeetsThisConnectionsRules) {
  Database unrestricted = open();
  Database database = open(usual_rules());
  EXPECT_EQ(text_of(database.run(must(unrestricted.check("SELECT * FROM wages")))), "table_denied");
}

}  // namespace
}  // namespace sqlore::testing
