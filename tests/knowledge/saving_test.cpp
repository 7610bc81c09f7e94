#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include "knowledge/folder.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using testing::error_of;
using ::testing::MatchesRegex;
using testing::must;
using testing::Scratch;
using ::testing::UnorderedElementsAre;

Query query(std::string question, std::string sql = "SELECT 1", std::string connection = "hire") {
  return {.connection = std::move(connection),
          .question = std::move(question),
          .sql = std::move(sql),
          .origin = "turn"};
}

Learning fix(std::string question, std::string sql, std::string origin = "turn") {
  return {.connection = "hire",
          .title = "Wrong name",
          .description = "Use another",
          .question = std::move(question),
          .failed_sql = "SELECT x",
          .error = "no such column: x",
          .sql = std::move(sql),
          .origin = std::move(origin)};
}

class Saving : public ::testing::Test {
 protected:
  Scratch scratch;
  Folder folder{scratch.path()};
};

TEST_F(Saving, WritesStableBytesUnderAStableName) {
  const Saved saved =
      must(folder.save_learned(query("How many bikes?", "SELECT count(*) FROM bikes")));
  EXPECT_EQ(saved.file, "learned/how-many-bikes-3f25ca8e93d5.json");
  EXPECT_EQ(scratch.read(saved.file), R"({
  "version": 1,
  "question": "How many bikes?",
  "connection": "hire",
  "sql": "SELECT count(*) FROM bikes",
  "tables_used": [
    "bikes"
  ],
  "origin": "turn"
}
)");
  EXPECT_EQ(folder.snapshot()->queries_for("how many bikes").at(0)->source.id, saved.id);
}

TEST_F(Saving, AnyTextGivesASafeNameAndIsFoundAgain) {
  for (const std::string& question :
       {std::string("../../x/../y"), std::string("有多少车？"), std::string("Сколько?"),
        std::string(5000, 'a'), std::string("bad \xE4\xB8 \xFF"), std::string("a\0b\n\"", 5)}) {
    const Saved saved = must(folder.save_learned(query(question)));
    EXPECT_TRUE(saved.is_new);
    EXPECT_THAT(saved.file, MatchesRegex("learned/[a-z0-9-]{14,53}\\.json"));
    EXPECT_FALSE(must(folder.save_learned(query(question))).is_new);
  }
  EXPECT_EQ(folder.snapshot()->counts().learned, 6U);
  EXPECT_TRUE(folder.snapshot()->problems().empty());
}

TEST_F(Saving, RefusesWhatCouldNotBeLoaded) {
  EXPECT_EQ(error_of(folder.save_learned(query(" "))).code, Code::invalid_argument);
  EXPECT_EQ(error_of(folder.save_verified(query("Q", ""))).code, Code::invalid_argument);
  EXPECT_EQ(error_of(folder.save_learning({.title = "T"})).code, Code::invalid_argument);
  EXPECT_EQ(error_of(folder.save_learned(query(std::string(2U << 20U, 'q')))).code,
            Code::too_large);
  scratch.write("learned", "a file in the way");
  EXPECT_EQ(error_of(folder.save_learned(query("Q"))).code, Code::file);
}

TEST_F(Saving, ARepeatAddsNoFile) {
  scratch.write("queries/all.json", R"({"question": "Curated", "sql": "SELECT 2"})");
  EXPECT_EQ(must(folder.save_learned(query("curated?"))).file, "queries/all.json");
  const Saved first = must(folder.save_learned(query("Q")));
  const Saved again = must(Folder(scratch.path()).save_learned(query(" q ?", "SELECT 2")));
  EXPECT_FALSE(again.is_new);
  EXPECT_EQ(again.id, first.id);
  EXPECT_TRUE(must(folder.save_learned(query("Q", "SELECT 1", "other"))).is_new);

  EXPECT_TRUE(must(folder.save_learning(fix("Q", "SELECT y FROM t"))).is_new);
  Learning reworded = fix("Other", "select Y\nfrom T;");
  reworded.title = "Another title";
  EXPECT_FALSE(must(folder.save_learning(reworded)).is_new);
  EXPECT_TRUE(must(folder.save_learning({.description = "Docks close"})).is_new);
  EXPECT_FALSE(must(folder.save_learning({.description = "Docks  close "})).is_new);
  EXPECT_EQ(scratch.files("").size(), 5U);
}

TEST_F(Saving, NoticesFilesThatChangedSinceTheSnapshot) {
  const Saved first = must(folder.save_learned(query("Q")));
  (void)folder.snapshot();
  fs::remove(scratch / first.file);
  EXPECT_TRUE(must(folder.save_learned(query("Q"))).is_new);
  scratch.write(first.file, R"({"question": "Reworded by hand", "sql": "SELECT 3"})");
  EXPECT_NE(must(folder.save_learned(query("Q"))).file, first.file);
  EXPECT_FALSE(must(folder.save_learned(query("Q"))).is_new);
  EXPECT_EQ(folder.snapshot()->counts().learned, 2U);
}

TEST_F(Saving, AVerifiedQueryReplacesTheMistakeAndItsFixes) {
  must(folder.save_learning(fix("Q", "SELECT seen")));
  (void)folder.snapshot();
  must(folder.save_learned(query("Q", "SELECT wrong")));
  must(folder.save_learning(fix("q?", "SELECT wrong")));
  const std::vector kept{must(folder.save_learned(query("Q", "SELECT 1", "other"))).file,
                         must(folder.save_learning(fix("Q", "select right"))).file,
                         must(folder.save_learning(fix("Q", "SELECT told", "model"))).file,
                         must(folder.save_learning(fix("Other", "SELECT z"))).file};
  const Saved saved = must(folder.save_verified(query("Q", "SELECT right")));
  EXPECT_THAT(scratch.files(""),
              UnorderedElementsAre(saved.file, kept[0], kept[1], kept[2], kept[3]));
  EXPECT_FALSE(must(folder.save_verified(query("Q", "SELECT right"))).is_new);

  EXPECT_EQ(must(folder.save_verified(query("q?", "SELECT better"))).file, saved.file);
  const auto snapshot = folder.snapshot();
  EXPECT_EQ(snapshot->counts().queries, 1U);
  EXPECT_EQ(snapshot->queries_for("Q").back()->sql, "SELECT better");
}

TEST(Correction, KeepsTheRestOfASharedFile) {
  struct Case {
    std::string name, before, after;  // `after` is empty if the file goes
  };
  const Case cases[] = {
      {"a.json", R"({"question":"Q"})", ""},
      {"a.json", R"([{"question":"Q"}, {"name":"q"}])", ""},
      {"a.json",
       "{\"n\": 1.10, \"patterns\": [\n {\"name\":\"Q\"},\n {\"name\":\"q\"},\n "
       "{\"name\":\"A\"},\n {\"name\":\"Q?\"}\n]}",
       "{\"n\": 1.10, \"patterns\": [\n {\"name\":\"A\"}\n]}"},
      {"a.json", R"([1,{"name":"Q"},{"name":"Q","connection":"other"}])",
       R"([1,{"name":"Q","connection":"other"}])"},
      {"a.json", R"([null,{"name":"Q"},7])", R"([null,7])"},
      {"a.json", R"({"queries":{"A":"SELECT 1","Q":{"sql":"SELECT 2"}}})",
       R"({"queries":{"A":"SELECT 1"}})"},
      {"a.json", R"({"queries":{"Q":5,"A":6}})", R"({"queries":{"A":6}})"},
      {"a.yaml",
       "# top\npatterns:\n- name: Q\n  sql: |\n    SELECT 1\n\n    # in\n\n# about A\n- name: A # "
       "why\n",
       "# top\npatterns:\n\n# about A\n- name: A # why\n"},
      {"a.yaml", "- name: A\n-\n  name: Q\n  sql: x", "- name: A\n"},
      {"a.yaml", "# c\nname: A\n---\nname: Q\nsql: x\n", "# c\nname: A\n---\n"},
      {"a.yaml", "queries: # c\n  - {name: Q}\nowner: us\n", "queries: # c\nowner: us\n"},
      {"a.yaml", "# c\n[{name: Q}, {name: A}]", "# c\n[\n  {\n    \"name\": \"A\"\n  }\n]\n"},
      {"a.yaml", "- {name: Q, sql: &s x}\n- {name: A, sql: *s}\n",
       "[\n  {\n    \"name\": \"A\",\n    \"sql\": \"x\"\n  }\n]\n"},
      {"a.sql", "-- <query Q>\n-- <query>\nSELECT 1\n-- </query>\n", ""},
      {"a.sql",
       "\xEF\xBB\xBF-- top\r\n-- <query Q>\r\n-- <query>\r\nSELECT 1\r\n-- </query>\r\n\r\n-- "
       "<query A>\r\n-- <query>\r\nSELECT 2\r\n-- </query>\r\n",
       "\xEF\xBB\xBF-- top\r\n-- <query A>\r\n-- <query>\r\nSELECT 2\r\n-- </query>\r\n"},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.before);
    const Scratch scratch;
    const fs::path file = scratch.write("queries/" + each.name, each.before);
    must(Folder(scratch.path()).save_verified(query("Q")));
    ASSERT_EQ(fs::exists(file), !each.after.empty());
    EXPECT_EQ(each.after.empty() ? "" : scratch.read("queries/" + each.name), each.after);
  }
}

TEST_F(Saving, WritersAtOnceLoseAndDoubleNothing) {
  scratch.write("queries/all.json",
                R"([{"name":"0"},{"name":"1"},{"name":"2"},{"name":"3"},{"name":"kept"}])");
  std::atomic<int> added = 0;
  {
    std::vector<std::jthread> writers;
    writers.reserve(4);
    for (int i = 0; i < 4; ++i) {
      writers.emplace_back([&, i] {
        added += must(folder.save_learned(query("Q"))).is_new ? 1 : 0;
        must(Folder(scratch.path()).save_verified(query(std::to_string(i))));
        (void)folder.snapshot();
      });
    }
  }
  EXPECT_EQ(added, 1);
  EXPECT_EQ(scratch.read("queries/all.json"), R"([{"name":"kept"}])");
  EXPECT_EQ(folder.snapshot()->counts().queries, 5U);
  EXPECT_THAT(folder.snapshot()->problems(), ElementsAre());
}

}  // namespace
}  // namespace sqlore
