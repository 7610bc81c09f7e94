#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "knowledge/category.hpp"
#include "knowledge/file.hpp"

namespace sqlore {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

// A line an entry, with its fields between bars.
std::string summary_of(const KnowledgeFile& file) {
  std::vector<std::string> lines;
  for (const TableNote& t : file.tables) {
    std::string columns;
    for (const ColumnNote& c : t.columns) {
      columns += fmt::format("({},{},{})", c.name, c.type, c.description);
    }
    lines.push_back(fmt::format("{}|{}|{}|{}|{}|{}|{}", t.connection, t.table, t.description,
                                columns, join(t.relationships, ";"), join(t.use_cases, ";"),
                                join(t.notes, ";")));
  }
  for (const Rule& r : file.rules) {
    lines.push_back(fmt::format("{}|{}{}|{}|{}|{}|{}", name_of(r.kind), r.named ? "" : "~", r.name,
                                r.text, r.calculation, r.solution, join(r.tables, ";")));
  }
  for (const Query& q : file.queries) {
    lines.push_back(fmt::format("{}|{}|{}|{}|{}|{}|{}|{}", q.verified ? "verified" : "learned",
                                q.connection, q.name, q.question, q.sql, q.summary, q.notes,
                                join(q.tables, ";")));
  }
  for (const Learning& l : file.learnings) {
    lines.push_back(fmt::format("{}|{}|{}|{}|{}|{}|{}|{}", l.title, l.description, l.category,
                                l.question, l.failed_sql, l.error, l.sql, join(l.tables, ";")));
  }
  for (const Passage& p : file.passages) {
    lines.push_back(fmt::format("{}|{}|{}", p.source.line, p.title, p.text));
  }
  return join(lines, "\n");
}

struct Case {
  const char* path;
  const char* text;
  const char* entries;
  const char* problem = nullptr;
};

void check(std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    SCOPED_TRACE(each.text);
    const KnowledgeFile file = parse_file(each.path, each.text);
    EXPECT_EQ(summary_of(file), each.entries);
    std::vector<std::string> problems;
    problems.reserve(file.problems.size());
    for (const Problem& problem : file.problems) problems.push_back(problem.describe());
    if (each.problem == nullptr) {
      EXPECT_THAT(problems, ElementsAre());
    } else {
      EXPECT_THAT(problems, ElementsAre(StartsWith(std::string(each.path) + each.problem)));
    }
  }
}

TEST(Formats, Tables) {
  check({
      {"tables/a.json",
       R"({"table":"bikes","connection":"hire","description":"Fleet","columns":{"z":"last","a":null},
           "relationships":["dock_id -> docks.id"],"other":1,"version":7})",
       "hire|bikes|Fleet|(z,,last)(a,,)|dock_id -> docks.id||"},
      {"tables/a.json",
       R"({"table":null,"table_name":"bikes","connection":"default","table_description":"Fleet",
           "table_columns":[{"name":"id","type":"INT"}],"use_cases":"Repairs","data_quality_notes":["a","b"]})",
       "|bikes|Fleet|(id,INT,)||Repairs|a;b"},
      {"tables/a.json",
       R"({"table":"t","columns":[{"name":"a","description":"one"},"b"],
           "table_columns":{"a":{"type":"INT","description":"two"}}})",
       "|t||(a,INT,one\ntwo)(b,,)|||"},
      {"TABLES/A.JSON",
       R"([{"TableName":2024,"Description":["x","y"]},{"TABLE":"b","columns":"p, q"}])",
       "|2024|x\ny||||\n|b||(p,,)(q,,)|||"},
      {"tables/a.yml", "table: no\ncolumns:\n- name: Full name\n- 007: 1.10\n---\ntable: b\n",
       "|no||(name,,Full name)(007,,1.10)|||\n|b|||||"},
      {"tables/a.yaml", "tables:\n  bikes:\n    description: Fleet\n", "|bikes|Fleet||||"},
      {"tables/a.json", "[{\"table\":\"a\"},\n{\"tabel\":\"b\"}]", "|a|||||",
       R"(:2: skipped an entry that needs "table" or "table_name": its keys are tabel)"},
      {"tables/a.json", "{\"table\":\"a\",\"columns\":{\"x\":\"1\",\n\"x\":\"2\"}}",
       "|a||(x,,1\n2)|||", ":2: the key \"x\" is also on line 1"},
      {"tables/a.json", "{\n\"table\": 'a'}", "", ":2: not valid JSON"},
      {"tables/a.json", "", "", ":1: it is empty"},
      {"tables/a.yaml", "columns:\n\t- a\n", "", ":2: not valid YAML: indent with spaces"},
      {"tables/notes.sql", "CREATE TABLE t (a)", "1|notes.sql|CREATE TABLE t (a)"},
  });
}

TEST(Formats, Business) {
  check({
      {"business/a.json",
       R"({"metrics":[{"name":"Use","definition":"Rides a bike","table":"rides, bikes","calculation":"a/b"},{"description":"d"}],
           "business_rules":["No tests",{"name":"Cap","rule":"At most 9","tables_affected":["rides"]}],
           "common_gotchas":["Mind UTC",{"issue":"Metres","solution":"Divide","tables_affected":"rides"}]})",
       "metric|Use|Rides a bike|a/b||rides;bikes\nmetric|~Metric #1|d|||\n"
       "rule|~Rule #0|No tests|||\nrule|Cap|At most 9|||rides\n"
       "gotcha|~Gotcha #0|Mind UTC|||\ngotcha|Metres|Metres||Divide|rides"},
      {"business/a.json",
       R"({"metrics":{"use":{"definition":"d"}},"rules":{"vat":"Net"},"gotchas":{"name":"n","description":"d"}})",
       "metric|use|d|||\nrule|~Rule #vat|Net|||\ngotcha|n|d|||"},
      {"business/a.json", R"([{"rules":"One"},"Two",{"name":"m","calculation":"c"}])",
       "rule|~Rule #0|One|||\nrule|~Rule #1|Two|||\nmetric|m||c||"},
      {"business/a.yaml", "rules:\n- Season: May to October\n",
       "rule|~Rule #0|Season: May to October|||"},
      {"business/a.json", R"({"metrics":[]})", ""},
      {"business/a.json", R"({"description":"Ours","kpis":[{"name":"x"}]})", "",
       ":1: skipped an entry that needs \"metrics\""},
      {"business/a.json", "{\"rules\":[\"a\",\n{\"tables_affected\":[\"t\"]}]}",
       "rule|~Rule #0|a|||", ":2: skipped"},
  });
}

TEST(Formats, Queries) {
  check({
      {"queries/a.json",
       R"({"patterns":[{"name":"n","question":"Q?","sql":"SELECT 1","summary":"s","tables_used":["t"],"data_quality_notes":"x"}]})",
       "verified||n|Q?|SELECT 1|s|x|t"},
      {"queries/a.json",
       R"({"queries":[{"name":"n","query":["SELECT *","FROM a JOIN b"],"description":"s","notes":["x","y"],"connection":"default"}]})",
       "verified|default|n|n|SELECT *\nFROM a JOIN b|s|x\ny|a;b"},
      {"queries/a.json", R"([{"question":"Q"}])", "verified||Q|Q||||"},
      {"queries/a.json", R"({"type":"validated_query","name":"n","query":"SELECT 1"})",
       "learned||n|n|SELECT 1|||"},
      {"learned/a.json", R"({"question":"Q","sql":"SELECT 1","verified":true})",
       "learned||Q|Q|SELECT 1|||"},
      {"queries/a.yaml", "queries:\n  one: SELECT 1\n", "verified||one|one|SELECT 1|||"},
      {"queries/a.json", R"({"patterns":[]})", ""},
      {"queries/a.yaml", "name: Our queries\nqueries:\n", ""},
      {"queries/a.json", "[{\"name\":\"a\"},\n{\"sql\":\"SELECT 1\"}]", "verified||a|a||||",
       ":2: skipped"},
      {"queries/a.json", R"({"version":2,"question":"Q"})", "",
       ":1: skipped: it has format version 2"},
      {"queries/a.json", R"({"examples":[{"question":"Q"}]})", "", ":1: skipped"},
  });
}

TEST(Formats, TaggedSql) {
  check({
      {"queries/a.sql",
       "-- header\n--<QUERY  Name> n </query name>\n-- <query description>\n-- One\n--  two\n"
       "-- </query description>\n-- <query>\nSELECT 1 -- why\nFROM t WHERE a < 2 AND b > "
       "'<query>'\n--</Query>\n",
       "verified||n|One\ntwo|SELECT 1 -- why\nFROM t WHERE a < 2 AND b > '<query>'|One\ntwo||t"},
      {"queries/a.SQL",
       "-- <query Big>\n-- <description>Rides > 5 km</description>\n-- <query>\nSELECT 1;\n-- "
       "</query>\n"
       "-- <query name>\n-- <query>\nSELECT 2\n-- </query>",
       "verified||Big|Rides > 5 km|SELECT 1;|Rides > 5 km||\nverified||name|name|SELECT 2|||"},
      {"learned/a.sql", "-- <query a>\n-- <query>\nSELECT 1\n-- </query>",
       "learned||a|a|SELECT 1|||"},
      {"queries/a.sql",
       "\n-- <query a>\n-- <query>\nSELECT 1\n-- <query b>\n-- <query>\nSELECT 2\n-- </query>",
       "verified||b|b|SELECT 2|||", ":2: skipped a query: its SQL is not closed"},
      {"queries/a.sql", "-- <query name>a\n-- <query>\nSELECT 1\n-- </query>", "",
       ":1: skipped a query: <query name> is not closed"},
      {"queries/a.sql", "-- <query a>\n-- <description>x\n-- <query>\nSELECT 1\n-- </query>", "",
       ":1: skipped a query: its description"},
      {"queries/a.sql", "-- <query a>\nSELECT 1\n-- </query>", "",
       ":1: skipped a query: -- <query> must"},
      {"queries/a.sql", "-- <query>\nSELECT 1\n-- </query>", "",
       ":1: skipped a query: it has no name"},
      {"queries/a.sql", "--\u00A0<query\u00A0a>\n--\u00A0<query>\nSELECT 1\n-- </query>",
       "verified||a|a|SELECT 1|||"},
      {"queries/a.sql", "SELECT 1", "1|a.sql|SELECT 1"},
  });
}

TEST(Formats, Learnings) {
  check({
      {"learnings/a.json", R"({"description":"Docks close"})",
       "Docks close|Docks close|business_logic|||||"},
      {"learnings/a.yaml", "title: T\nlearning: L\ncategory: Type_Error", "T|L|type_error|||||"},
      {"learnings/export.json",
       R"({"count":2,"learnings":[{"title":"T","description":"D","category":"data_quality","sql":"SELECT 1","metadata":null},
           {"title":"U","description":"E","category":"schema_fix","sql":"SELECT x","metadata":{"source":"auto_learned",
            "original_question":"Q","error_message":"bad x","tables":["t"]}}]})",
       "T|D|data_quality||||SELECT 1|\nU|E|schema_fix|Q|SELECT x|bad x||t"},
      {"learnings/a.json", R"({"title":"T"})", "",
       ":1: skipped an entry that needs \"description\""},
      {"learnings/a.json", R"({"version":2,"description":"D"})", "",
       ":1: skipped: it has format version 2"},
  });
}

TEST(Formats, Documents) {
  check({
      {"docs/a.md", "Intro\n\n# A\n## B ##\none\n\ntwo\n# C#\nthree\n## Alone\n",
       "1|a.md|Intro\n5|A > B|one\n\ntwo\n9|C#|three\n10|C# > Alone|Alone"},
      {"docs/a.txt", "Fares\n=====\nflat\n\n```\n# code\n\nmore\n```\n",
       "3|Fares|flat\n\n```\n# code\n\nmore\n```"},
      {"docs/a.md", "---\ntitle: x\n---\n#tag\n#", "1|a.md|---\ntitle: x\n---\n#tag\n#"},
      {"docs/a.md", "#\u00A0Pasted\ntext", "2|Pasted|text"},
      {"docs/deep/a.json", "{broken", "1|a.json|{broken"},
      {"docs/a.md", " \n", ""},
  });
}

TEST(Formats, LongTextIsSplitWithoutLoss) {
  for (const std::string_view unit :
       {"Some words. ", "租车", "车站关闭。", "x", "line\n", "para\n\n"}) {
    std::string text;
    while (text.size() < 5000) text += unit;
    std::string joined;
    std::set<std::string> ids;
    const KnowledgeFile file = parse_file("docs/a.md", text);
    for (const Passage& passage : file.passages) {
      EXPECT_LE(passage.text.size(), 1000U);
      EXPECT_TRUE(is_utf8(passage.text));
      EXPECT_TRUE(passage.text.ends_with(trim(unit)) || unit == "租车" || unit.starts_with("Some"));
      joined += passage.text;
      ids.insert(passage.source.id);
    }
    for (std::string* each : {&text, &joined})
      std::erase_if(*each, [](char c) { return c == ' ' || c == '\n'; });
    EXPECT_EQ(joined, text);
    EXPECT_EQ(ids.size(), file.passages.size());
    EXPECT_LE(file.passages.size(), 7U);
  }
}

TEST(Formats, FencedCodeStaysTogether) {
  const std::string code =
      "```\n" + std::string(200, 'a') + "\n\n" + std::string(300, 'b') + "\n```";
  const KnowledgeFile file = parse_file("docs/a.md", std::string(700, 'p') + "\n" + code);
  ASSERT_EQ(file.passages.size(), 2U);
  EXPECT_EQ(file.passages[1].text, code);
  EXPECT_EQ(file.passages[1].source.line, 2);
}

TEST(Formats, IdsSurviveEditsToOtherEntries) {
  const auto last_id = [](const char* text) {
    return parse_file("business/a.json", text).rules.back().source.id;
  };
  EXPECT_EQ(last_id(R"({"rules":["kept"]})"), last_id(R"({"rules":["new", "kept"]})"));
  EXPECT_NE(last_id(R"({"rules":["kept"]})"), last_id(R"({"rules":["kept", "kept"]})"));
}

TEST(QuestionKey, IgnoresCaseSpacingAndClosingPunctuation) {
  EXPECT_EQ(question_key("  How MANY\n bikes ?! "), "how many bikes");
  EXPECT_EQ(question_key("¿CUÁNTAS\u00A0bicis?"), "cuántas bicis");
  EXPECT_EQ(question_key("有多少车？"), "有多少车");
  EXPECT_EQ(question_key("rides > 1.5%"), "rides > 1.5%");
  EXPECT_EQ(question_key("?"), "?");
}

TEST(Category, FollowsTheErrorText) {
  const std::pair<const char*, const char*> cases[] = {
      {"no such column: x", "schema_fix"},
      {"ambiguous column name: id", "schema_fix"},
      {"Column 'x' NOT FOUND: syntax error", "schema_fix"},
      {"datatype mismatch", "type_error"},
      {"near \"FORM\": syntax error", "query_pattern"},
      {"division by zero", "data_quality"},
      {"not found in any column", "business_logic"},
  };
  for (const auto& [error, category] : cases) EXPECT_EQ(category_of(error), category) << error;
  EXPECT_EQ(learning_categories().size(), 5U);
}

}  // namespace
}  // namespace sqlore
