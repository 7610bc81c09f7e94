#include "knowledge/folder.hpp"

#include <chrono>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "support/scratch.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using testing::Scratch;
using ::testing::StartsWith;

std::vector<std::string> problems_of(Folder& folder) {
  std::vector<std::string> messages;
  for (const Problem& problem : folder.snapshot()->problems())
    messages.push_back(problem.describe());
  return messages;
}

TEST(Folder, MayBeMissing) {
  const Scratch scratch;
  Folder folder(scratch / "none");
  EXPECT_TRUE(folder.snapshot()->files.empty());
  EXPECT_FALSE(fs::exists(folder.root()));
}

TEST(Folder, ReadsSubfoldersInPathOrderAndPassesOverClutter) {
  const Scratch scratch;
  scratch.write("Tables/deep/b.YML", "table: b\rcolumns: {x: 1, y: 2}");
  scratch.write("business/a.json", "\xEF\xBB\xBF{\r\n\"rules\": [\"r\"]}\r\n");
  scratch.write("queries/a.sql", "-- <query a>\r\n-- <query>\r\nSELECT\r\n1\r\n-- </query>\r\n");
  scratch.write("queries/notes.md", "# A\none\n# B\ntwo");
  scratch.write("learned/a.json", R"({"question": "A?", "sql": "SELECT 2"})");
  scratch.write("learnings/a.json", R"({"description": "d"})");
  for (const char* name :
       {"queries/.a.json", "queries/a.json~", "queries/#a.json#", "queries/a.json.bak",
        "queries/.git/a.json", "docs/a.PNG", "README.md", "assets/a.json"}) {
    scratch.write(name, "{");
  }
  Folder folder(scratch.path());
  const auto snapshot = folder.snapshot();
  const Counts n = snapshot->counts();
  EXPECT_THAT(
      (std::vector{n.tables, n.columns, n.rules, n.queries, n.learned, n.learnings, n.documents}),
      ElementsAre(1, 2, 1, 1, 1, 1, 1));
  EXPECT_THAT(problems_of(folder), ElementsAre());
  EXPECT_TRUE(std::ranges::is_sorted(snapshot->files, {}, &KnowledgeFile::path));
  ASSERT_EQ(snapshot->queries_for("a.").size(), 2U);
  EXPECT_EQ(snapshot->queries_for("a")[1]->sql, "SELECT\n1");
}

TEST(Folder, NamesWhatItCannotReadAndLoadsTheRest) {
  const Scratch scratch;
  scratch.write("docs/good.md", "text");
  scratch.write("docs/latin.txt", "fine\ncaf\xE9");
  fs::resize_file(scratch.write("docs/huge.txt", ""), 1ULL << 32U);
  ASSERT_EQ(::mkfifo((scratch / "docs/pipe.md").c_str(), 0600), 0);
  fs::create_symlink("nowhere", scratch / "docs/link.md");
  fs::create_directory_symlink(".", scratch / "docs/loop");
  fs::create_directory_symlink("..", scratch / "docs/up");
  scratch.write("table/a.json", "{}");
  Folder folder(scratch.path());
  EXPECT_THAT(
      problems_of(folder),
      ElementsAre(StartsWith("docs/huge.txt: it is larger than 64 MiB"),
                  StartsWith("docs/latin.txt:2: it is not UTF-8"),
                  StartsWith("docs/link.md: cannot read"), "docs/pipe.md: it is not a regular file",
                  "table: this folder is not read. Did you mean tables/?"));
  EXPECT_EQ(folder.snapshot()->counts().documents, 1U);
  EXPECT_EQ(folder.snapshot(), folder.snapshot());
}

TEST(Folder, KeepsAndReportsEntriesThatShareAnIdentity) {
  const Scratch scratch;
  for (const char* name : {"a", "b"}) {
    scratch.write(fmt::format("tables/{}.json", name),
                  fmt::format(R"([{{"table":"t"}},{{"table":"t","connection":"{}"}}])", name));
    scratch.write(fmt::format("business/{}.json", name),
                  R"({"rules":["x"],"metrics":[{"name":"m"}]})");
    scratch.write(fmt::format("queries/{}.json", name), R"({"question":"Q"})");
  }
  Folder folder(scratch.path());
  EXPECT_THAT(
      problems_of(folder),
      ElementsAre(StartsWith("business/b.json:1: the metric \"m\" is also at business/a.json:1"),
                  StartsWith("queries/b.json:1: the question \"Q\""),
                  StartsWith("tables/b.json:1: the table \"t\"")));
  EXPECT_EQ(folder.snapshot()->counts().rules, 4U);
}

TEST(Folder, SeesEveryEditAtOnceAndKeepsWhatDidNotChange) {
  const Scratch scratch;
  scratch.write("docs/a.md", "same");
  const fs::path edited = scratch.write("docs/b.md", "start");
  const fs::file_time_type written = fs::last_write_time(edited);
  Folder folder(scratch.path());
  const auto first = folder.snapshot();
  for (int i = 100; i < 200; ++i) {
    // Once, the file is old enough for its stamp to be trusted.
    if (i == 150) std::this_thread::sleep_for(std::chrono::milliseconds(80));
    const auto before = folder.snapshot();
    EXPECT_EQ(folder.snapshot(), before);
    scratch.write("docs/b.md", std::to_string(i));
    fs::last_write_time(edited, written);
    ASSERT_EQ(folder.snapshot()->files[1]->passages[0].text, std::to_string(i));
  }
  EXPECT_EQ(folder.snapshot()->files[0], first->files[0]);
  EXPECT_EQ(first->files[1]->passages[0].text, "start");
  fs::rename(edited, scratch / "docs/c.md");
  EXPECT_EQ(folder.snapshot()->files[1]->path, "docs/c.md");
  fs::remove(scratch / "docs/c.md");
  EXPECT_EQ(folder.snapshot()->files.size(), 1U);
}

}  // namespace
}  // namespace sqlore
