#include "agent/reply_reader.hpp"

#include <gmock/gmock.h>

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

TEST(ReplyReader, AnOfferOfMoreIsNotAQuestionBack) {
  EXPECT_TRUE(opens_with_question("Which year do you mean? I have two."));
  EXPECT_TRUE(opens_with_question("你指的是哪一年？"));
  EXPECT_FALSE(opens_with_question("There are 5. Do you want their names?"));
}

}  // namespace
}  // namespace sqlore
