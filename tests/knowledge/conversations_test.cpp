#include "knowledge/conversations.hpp"

#include <thread>

#include <gmock/gmock.h>

#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;
using testing::error_of;
using ::testing::HasSubstr;
using testing::must;
using testing::Scratch;

TEST(Conversations, ReadingCreatesNothing) {
  const Scratch scratch;
  Conversations conversations(scratch / "private");
  EXPECT_EQ(must(conversations.latest()), "");
  EXPECT_TRUE(must(conversations.history("c", 5)).empty());
  EXPECT_FALSE(fs::exists(scratch / "private"));
}

TEST(Conversations, KeepsTheLastTurnsInOrder) {
  const Scratch scratch;
  Conversations reader(scratch / "private");
  EXPECT_EQ(must(reader.latest()), "");
  {
    Conversations writer(scratch / "private");
    for (const char* id : {"1", "2", "3"}) {
      must(writer.add({id, "a", "Q", "answered", "model", "A", "hire", "SELECT 1", "rules"}));
    }
    must(writer.add({.id = "4", .conversation = "b"}));
  }
  const std::vector<StoredTurn> turns = must(reader.history("a", 2));
  ASSERT_EQ(turns.size(), 2U);
  EXPECT_THAT(turns[0], ::testing::FieldsAre("2", "a", "Q", "answered", "model", "A", "hire",
                                             "SELECT 1", "rules"));
  EXPECT_EQ(turns[1].id, "3");
  EXPECT_EQ(must(reader.latest()), "b");
  EXPECT_EQ(fs::status(scratch / "private").permissions(), fs::perms::owner_all);
}

TEST(Conversations, SeveralWritersMayStartAtOnce) {
  const Scratch scratch;
  {
    std::vector<std::jthread> writers;
    writers.reserve(6);
    for (int i = 0; i < 6; ++i) {
      writers.emplace_back(
          [&] { EXPECT_TRUE(Conversations(scratch / "private").add({.conversation = "a"}).ok()); });
    }
  }
  EXPECT_EQ(must(Conversations(scratch / "private").history("a", SIZE_MAX)).size(), 6U);
}

TEST(Conversations, RefusesANewerOrDamagedFile) {
  const Scratch scratch;
  scratch.run_sql("state.sqlite", "PRAGMA user_version = 2");
  EXPECT_THAT(error_of(Conversations(scratch.path()).add({})).message, HasSubstr("Upgrade sqlore"));
  scratch.write("state.sqlite", std::string(4096, 'x'));
  EXPECT_THAT(error_of(Conversations(scratch.path()).latest()).message,
              HasSubstr("not a database"));
}

}  // namespace
}  // namespace sqlore
