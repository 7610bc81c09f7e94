#include "agent/reply_reader.hpp"

#include <gmock/gmock.h>

#include "agent/reply_intent.hpp"

namespace sqlore {
namespace {

TEST(ReplyReader, FindsTheWholeFinalQuery) {
  const std::string ctes = "WITH\n  a AS (SELECT 1),\n\n  b AS (SELECT 2)\nSELECT * FROM a, b";
  const std::pair<std::string, std::string> cases[] = {
      {"```sql\n" + ctes + "\n```", ctes},
      {ctes, ctes},
      {"Here it is:\n\n" + ctes + "\n\nThis joins them.", ctes},
      {"A draft:\n```sql\nSELECT 1\n```\nBetter:\n```SQL\nSELECT 2\n```\nDone.", "SELECT 2"},
      {"```sqlite\nSELECT 1\n```\nIt gives:\n```\n1\n```", "SELECT 1"},
      {"```\nselect 1\n```", "select 1"},
      {"Use ```SELECT 1``` for it.", "SELECT 1"},
      {"Use `SELECT 1` for it.", "SELECT 1"},
      {"SELECT 1\nThis query gives one.", "SELECT 1"},
      {"```sql SELECT 1```", "SELECT 1"},
      {"```sql\r\nSELECT 1", "SELECT 1"},
      {"SELECT 'a;b';\nThat is all.", "SELECT 'a;b';"},
      {"```sql\nDELETE FROM t\n```", "DELETE FROM t"},  // for the guard to refuse
  };
  for (const auto& [reply, sql] : cases) EXPECT_EQ(sql_in(reply), sql) << reply;
}

TEST(ReplyReader, ProseIsNotSql) {
  for (const char* reply : {"Select a period first.", "With pleasure.", "with luck, it works",
                            "```python\nprint(1)\n```", "```", ""}) {
    EXPECT_EQ(sql_in(reply), std::nullopt) << reply;
  }
}

TEST(ReplyReader, ReadsACallWrittenAsText) {
  const std::vector<Tool> tools{{.name = "run_sql"}};
  const std::string call = R"({"name": "run_sql", "arguments": {"sql": "SELECT 1"}})";
  for (const std::string& reply :
       {call, "```json\n" + call + "\n```", "Sure.\n<tool_call>\n" + call + "\n</tool_call>",
        "[" + call + "]", std::string(R"({"name": "run_sql", "parameters": {"sql": "SELECT 1"}})"),
        std::string(
            R"({"function": {"name": "run_sql", "arguments": "{\"sql\":\"SELECT 1\"}"}})")}) {
    const std::vector<ToolCall> calls = calls_in(reply, tools);
    ASSERT_EQ(calls.size(), 1U) << reply;
    EXPECT_EQ(calls[0].arguments, R"({"sql":"SELECT 1"})");
  }
  for (const std::string& reply :
       {"I would send " + call, std::string(R"({"name": "Acme"})"), std::string("5")}) {
    EXPECT_THAT(calls_in(reply, tools), ::testing::IsEmpty()) << reply;
  }
}

TEST(ReplyIntent, TellsAQuestionBackFromAnAnswer) {
  for (const char* reply :
       {"Which year?", "你指的是哪一年？",
        "I need more detail. Do you mean by revenue or by count?", "**Best by what?**"}) {
    EXPECT_TRUE(asks_back(reply, true)) << reply;
  }
  for (const char* reply :
       {"Please tell me what you mean by best.", "There are two totals. Which one?"}) {
    EXPECT_TRUE(asks_back(reply, false)) << reply;
  }
  for (const char* reply : {"There are 5. Anything else?", "The query is: \"Who is there?\"", ""}) {
    EXPECT_FALSE(asks_back(reply, false)) << reply;
  }
  EXPECT_FALSE(asks_back("Who are the customers? Alder and Cedar.", true));
}

TEST(ReplyIntent, TellsGivingUpFromACaveat) {
  EXPECT_TRUE(gives_up("I can't answer this: there is no churn data."));
  EXPECT_FALSE(gives_up("There are 5. I cannot determine why."));
  EXPECT_FALSE(gives_up("I cannot find any customers in Quito."));
}

}  // namespace
}  // namespace sqlore
