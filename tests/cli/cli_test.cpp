#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/text.hpp"
#include "support/results.hpp"
#include "support/scripted_model.hpp"
#include "support/shop.hpp"
#include "tool/process.hpp"

namespace sqlore::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Arguments = std::vector<std::string>;

// Runs the real program in the shop's folder.
class CommandLine : public ::testing::Test {
 protected:
  CommandOutput run(Arguments arguments) const {
    arguments.insert(arguments.begin(), SQLORE_PROGRAM);
    return must(run_command({arguments, shop.path()}, {}));
  }

  Json json(Arguments arguments, int status = 0) const {
    arguments.emplace_back("--json");
    const CommandOutput ran = run(arguments);
    EXPECT_EQ(ran.status, status) << ran.errors;
    return Json::parse(ran.output);
  }

  static Arguments statuses(const std::string& lines) {
    Arguments found;
    for (const std::string_view line : split(trim(lines), '\n'))
      found.push_back(Json::parse(line)["status"]);
    return found;
  }

  Shop shop;
};

TEST_F(CommandLine, AskPrintsTheAnswerTheSqlATableAndTheSource) {
  const ScriptedModel model{run_sql("SELECT nme FROM customers"),
                            run_sql("SELECT name, id FROM customers"), say("All three.")};
  const CommandOutput ran =
      run({"--model", "openai:m", "ask", "Who are they?", "--model-url", model.url()});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.output, ::testing::StartsWith("All three.\n\nSELECT name, id FROM customers\n\n"
                                                "name         id\n"
                                                "-----------  --\n"
                                                "Alder Works   1\n"
                                                "北京贸易      2\n"
                                                "Cedar Mills   3\n"
                                                "(3 rows)\n\nWritten by the model"));
  EXPECT_THAT(ran.output, HasSubstr("Learned: learnings/"));
  EXPECT_THAT(ran.errors, HasSubstr("Did you mean name?"));
}

TEST_F(CommandLine, AClaimMadeBeforeAnyRowsIsNotPrintedAsTheAnswer) {
  const ScriptedModel model{say("There are 99."),
                            say("99, by\n```sql\nSELECT count(*) AS n FROM customers\n```")};
  shop.configure("learn: false\n" + model_at(model.url()));
  const CommandOutput ran = run({"ask", "How many customers?"});
  EXPECT_THAT(ran.output, ::testing::StartsWith("n: 3\n"));
  EXPECT_THAT(ran.errors, HasSubstr("There are 99.\n  · the model wrote no query\n"));
}

TEST_F(CommandLine, TeachThenAskSearchAndStats) {
  const std::string file =
      json({"teach", "How many orders?", "--sql", "SELECT count(*) AS n FROM orders"})["file"];
  const Json answer = json({"ask", "How many orders?", "--no-model"});
  EXPECT_EQ(answer["source"], "verified");
  EXPECT_EQ(answer["rows"], Json::parse("[[120]]"));
  EXPECT_EQ(answer["columns"][0]["name"], "n");
  EXPECT_EQ(answer["model_calls"], 0);
  EXPECT_EQ(json({"search", "how many orders"})["hits"][0]["file"], file);
  EXPECT_EQ(json({"context", "number of orders"})["queries"][0]["verified"], true);
  EXPECT_THAT(run({"context", "number of orders"}).output,
              AllOf(HasSubstr(file), HasSubstr("Left out")));
  std::filesystem::remove(shop / "shop.sqlite");
  EXPECT_EQ(json({"stats"})["counts"]["queries"], 1);
}

TEST_F(CommandLine, EvalPrintsTheRetrievalFigures) {
  shop.write("cases.jsonl",
             R"({"question": "How many orders?", "sql": "SELECT count(*) FROM orders"})");
  EXPECT_THAT(run({"eval", "--retrieval", "cases.jsonl"}).output,
              ::testing::ContainsRegex("first 5 +100.0%  1 of 1"));
  EXPECT_EQ(json({"eval", "--retrieval", "cases.jsonl",
                  "--ablate"})["figures"]["tables_at_15_without_words"]["right"],
            1);
}

TEST_F(CommandLine, EachFailureHasItsStatusCauseAndNextStep) {
  const ScriptedModel model{fail(401, R"({"error": {"message": "Incorrect API key"}})")};
  shop.write("plain.yaml", "");
  const std::tuple<Arguments, int, std::string> cases[] = {
      {{"ask", "Anything?"}, 1, "--model"},
      {{"ask", "Anything?", "--model", "openai:m", "--model-url", model.url()},
       1,
       "OPENAI_API_KEY"},
      {{"ask", "Anything?", "--model", "opnai:m"}, 2, "openai"},
      {{"ask", "Anything?", "--config", "plain.yaml"}, 2, "--db"},
      {{"sql", "SELECT 1", "--config", "plain.yaml", "--db", "gone.db"}, 1, "gone.db"},
      {{"sql", "SELECT 1", "--db", "shop.sqlite"}, 2, "access rules"},
      {{"sql", "SELECT 1", "--config", "gone.yaml"}, 2, "gone.yaml"},
      {{"sql", "SELECT cust_tier FROM customers"}, 1, "customer_tier"},
      {{"sql", "DROP TABLE orders"}, 3, "DROP"},
      {{"ask", "How", "many"}, 2, "quotes"},
      {{"context"}, 2, "question"}};
  for (const auto& [arguments, status, advice] : cases) {
    EXPECT_THAT(json(arguments, status)["error"]["message"].get<std::string>(), HasSubstr(advice));
  }
  EXPECT_FALSE(std::filesystem::exists(shop / "gone.db"));
}

TEST_F(CommandLine, SqlKeepsEveryDigitAndStatesACut) {
  shop.configure("limits: {max_rows: 2}");
  const Json result = json({"sql", "-- big\nSELECT 9007199254740993, NULL, 0.1 FROM orders"});
  EXPECT_EQ(result["rows"][1], Json::parse(R"(["9007199254740993", null, 0.1])"));
  EXPECT_EQ(result["truncated"], true);
  EXPECT_THAT(run({"sql", "SELECT id FROM orders"}).output, HasSubstr("first 2 rows"));
  EXPECT_THAT(run({"sql", "SELECT id FROM orders", "--csv"}).errors, HasSubstr("first 2 rows"));
  EXPECT_EQ(json({"sql", "SELECT id FROM orders", "--dry-run"})["rows"], Json::array());
}

TEST_F(CommandLine, StoredTextStaysText) {
  EXPECT_EQ(run({"sql", "--csv",
                 R"(SELECT '=1+1' AS "@a", -5 AS b, 'x,"y"' AS c, NULL AS d, '' AS e, '-7' AS f)"})
                .output,
            "'@a,b,c,d,e,f\n'=1+1,-5,\"x,\"\"y\"\"\",,\"\",-7\n");
  EXPECT_THAT(run({"sql", "SELECT char(27) || '[2J' || char(10) || 'x' AS a"}).output,
              AllOf(HasSubstr("␛[2J↵x"), Not(HasSubstr("\x1b"))));
}

TEST_F(CommandLine, ABatchGivesOneLineForEachInOrder) {
  shop.write("sql.jsonl",
             "\xEF\xBB\xBF{\"SQL\": \"SELECT 1\", \"x\": 1}\r\n\r\n{\"sql\": \"DELETE FROM "
             "orders\"}\n{\"sql\": \"SELECT x\"}");
  const CommandOutput queries = run({"sql", "--batch", "sql.jsonl"});
  EXPECT_THAT(statuses(queries.output), ElementsAre("ok", "refused", "error"));
  EXPECT_EQ(queries.status, 0);

  run({"teach", "One?", "--sql", "SELECT 1"});
  shop.write("ask.jsonl",
             "{\"question\": \"Two?\"}\nnot json\n[1]\n{\"question\": \"One?\", \"connection\": "
             "\"shop\"}\n");
  const CommandOutput questions = run({"ask", "--batch", "ask.jsonl"});
  EXPECT_THAT(statuses(questions.output), ElementsAre("no_answer", "error", "error", "answered"));
  EXPECT_THAT(questions.errors, HasSubstr("line 2"));
  EXPECT_EQ(questions.status, 1);
  EXPECT_THAT(statuses(run({"context", "--batch", "ask.jsonl"}).output),
              ElementsAre("ok", "error", "error", "ok"));
}

TEST_F(CommandLine, AConversationRemembersUntilNew) {
  const ScriptedModel model(std::vector(4, say("```sql\nSELECT 1\n```")));
  shop.configure("learn: false\n" + model_at(model.url()));
  shop.write("typed", "First thing?\nAnd then?\n/new\nOther matter?\n");
  EXPECT_EQ(must(run_command({{"sh", "-c", "\"$0\" ask < typed", SQLORE_PROGRAM}, shop.path()}, {}))
                .status,
            0);
  EXPECT_THAT(model.requests().at(1), HasSubstr("First thing?"));
  EXPECT_THAT(model.requests().at(2), Not(HasSubstr("First thing?")));
  run({"ask", "--continue", "And more?"});
  EXPECT_THAT(model.requests().at(3), HasSubstr("Other matter?"));
}

TEST_F(CommandLine, CtrlCCancelsTheTurnAndTeachesNothing) {
  const ScriptedModel model{run_sql("SELECT 1"), call("press", "{}"), say("Too late.")};
  shop.configure(
      "tools: {press: {description: Presses Ctrl-C, command: [sh, -c, 'kill -INT $PPID; sleep "
      "600']}}\n" +
      model_at(model.url()));
  EXPECT_EQ(json({"ask", "Anything?"}, 130)["error"]["code"], "cancelled");
  EXPECT_FALSE(std::filesystem::exists(shop / "knowledge"));
}

}  // namespace
}  // namespace sqlore::testing
