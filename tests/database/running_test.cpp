#include <filesystem>
#include <future>
#include <limits>
#include <thread>

#include <SQLiteCpp/Database.h>
#include <nlohmann/json.hpp>

#include "database/clinic.hpp"

namespace sqlore::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Running = Clinic;

const std::string endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

TEST_F(Running, StopsAtTheCapAndSaysSo) {
  Database database = open({}, {.max_rows = 3});
  for (const char* tail : {"SELECT i FROM n -- all", "SELECT i FROM n LIMIT -1"}) {
    const Rows rows = must(ask(database, endless + tail));
    EXPECT_EQ(text_of(rows), "1;2;3");
    EXPECT_TRUE(rows.truncated);
  }
  EXPECT_FALSE(must(ask(database, "SELECT id FROM visits")).truncated);
  EXPECT_EQ(text_of(database.run(must(database.check(endless + "SELECT i FROM n", 1)))), "1");
  EXPECT_EQ(text_of(database.run(must(database.check("SELECT id FROM pets ORDER BY 1", SIZE_MAX)))),
            "1;2");
}

TEST_F(Running, BoundsTheSizeOfValuesAndResults) {
  Database database = open({}, {.max_cell_bytes = 5'000, .max_result_bytes = 10'000});
  expect(database, {{"SELECT randomblob(6000)", "too_large"},
                    {"SELECT randomblob(4000) FROM visits", "too_large"}});
}

TEST_F(Running, TimesOutAndGoesOnWorking) {
  Database database = open({}, {.timeout = 500ms});
  expect(database, {{endless + "SELECT max(i) FROM n", "timeout"}, {"SELECT 1", "1"}});
}

TEST_F(Running, OneQueryNeitherBlocksOthersNorOutlivesItsCancellation) {
  Database database = open({}, {.timeout = 1h});
  const CheckedQuery slow = must(database.check(endless + "SELECT max(i) FROM n"));
  std::stop_source stop;
  auto running =
      std::async(std::launch::async, [&] { return database.run(slow, stop.get_token()); });
  EXPECT_EQ(running.wait_for(50ms), std::future_status::timeout);
  expect(database, {{"SELECT count(*) FROM pets", "2"}});
  stop.request_stop();
  EXPECT_EQ(text_of(running.get()), "cancelled");
  expect(database, {{"SELECT count(*) FROM pets", "2"}});
}

TEST_F(Running, WaitingForALockEndsAtTheTimeoutOrOnCancellation) {
  Database patient = open({}, {.timeout = 1h});
  const CheckedQuery query = must(patient.check("SELECT count(*) FROM pets"));
  SQLite::Database writer(scratch / "clinic.db", SQLite::OPEN_READWRITE);
  writer.exec("BEGIN EXCLUSIVE");

  const Error error = error_of(open({}, {.timeout = 50ms}).catalog());
  EXPECT_EQ(error.code, Code::timeout);
  EXPECT_THAT(error.message, HasSubstr("locked"));

  std::stop_source stop;
  auto waiting =
      std::async(std::launch::async, [&] { return patient.run(query, stop.get_token()); });
  EXPECT_EQ(waiting.wait_for(50ms), std::future_status::timeout);
  stop.request_stop();
  EXPECT_EQ(text_of(waiting.get()), "cancelled");

  writer.exec("COMMIT");
  EXPECT_EQ(text_of(patient.run(query)), "2");
}

TEST_F(Running, FollowsAWriterInWalMode) {
  SQLite::Database writer(scratch / "clinic.db", SQLite::OPEN_READWRITE);
  writer.exec("PRAGMA journal_mode = WAL; CREATE VIEW report AS SELECT count(*) FROM visits");
  Database database = open(usual_rules());
  const CheckedQuery query = must(database.check("SELECT * FROM report"));
  writer.exec("BEGIN IMMEDIATE; DELETE FROM visits");
  EXPECT_EQ(text_of(database.run(query)), "3");
  writer.exec("COMMIT");
  EXPECT_EQ(text_of(database.run(query)), "0");
  writer.exec("DROP VIEW report; CREATE VIEW report AS SELECT chip FROM pets");
  EXPECT_EQ(text_of(database.run(query)), "table_denied");
}

TEST_F(Running, NoticesThatTheFileWasReplaced) {
  const auto live = scratch.run_sql("live.db", "CREATE TABLE t AS SELECT 1 AS a, 2 AS b");
  Database database(
      {.url = "sqlite://" + live.string(), .rules = {.hidden_columns = {{"t", {"c"}}}}}, {});
  const CheckedQuery query = must(database.check("SELECT * FROM t"));
  std::filesystem::rename(scratch.run_sql("new.db", "CREATE TABLE t AS SELECT 3 AS a, 4 AS c"),
                          live);
  EXPECT_EQ(text_of(database.run(query)), "3");
}

TEST_F(Running, BindsEveryPlaceholderOrFails) {
  Database database = open();
  const CheckedQuery query = must(database.check("SELECT :a, ?, @b, :a, ?, $c"));
  EXPECT_THAT(query.parameters(), ElementsAre("a", "1", "b", "2", "c"));
  Parameters values{
      {"a", "x' --"}, {"1", 2.5}, {"b", Blob{}}, {"2", std::int64_t{7}}, {"spare", {}}};
  EXPECT_EQ(text_of(database.run(query, {}, values)), "unbound_parameter");
  values["c"] = {};
  EXPECT_EQ(text_of(database.run(query, {}, values)), "x' --,2.5,x'',x' --,7,NULL");
}

TEST_F(Running, NamesAFileThatIsMissingOrNoDatabase) {
  for (const auto& path : {scratch / "missing.db", scratch.path(),
                           scratch.write("notes.txt", std::string(2000, 'x'))}) {
    const Error error = error_of(Database({.url = path.string()}, {}).check("SELECT 1"));
    EXPECT_EQ(error.code, Code::database_unavailable);
    EXPECT_THAT(error.message, HasSubstr(path.string()));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "missing.db"));
}

TEST(Url, AnotherKindOfDatabaseIsAnErrorThatKeepsThePassword) {
  for (const char* url : {"postgresql://me:sesame@db.invalid/x", "odbc:UID=me;PWD=sesame",
                          "user=me password=sesame", ""}) {
    const Error error = error_of(Database({.url = url}, {}).catalog());
    EXPECT_EQ(error.code, Code::configuration);
    EXPECT_THAT(error.message, Not(HasSubstr("sesame")));
  }
}

TEST(Cells, KeepEveryDigitAndLabelBinary) {
  const std::tuple<Cell, const char*, const char*> cases[] = {
      {{}, "NULL", "null"},
      {std::int64_t{-42}, "-42", "-42"},
      {std::int64_t{9007199254740993}, "9007199254740993", "\"9007199254740993\""},
      {3.0, "3.0", "3.0"},
      {0.1 + 0.2, "0.30000000000000004", "0.30000000000000004"},
      {-std::numeric_limits<double>::infinity(), "-Infinity", "\"-Infinity\""},
      {"é", "é", "\"é\""},
      {Blob{std::string("\0\xff", 2)}, "x'00ff'", R"({"base64":"AP8="})"},
      {Blob{"abcd"}, "x'61626364'", R"({"base64":"YWJjZA=="})"},
  };
  for (const auto& [cell, text, json] : cases) {
    EXPECT_EQ(to_text(cell), text);
    EXPECT_EQ(dump(to_json(cell)), json);
  }
}

}  // namespace
}  // namespace sqlore::testing
