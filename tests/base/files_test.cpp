#include "base/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Files, ReplacesAFileAndLeavesNoOther) {
  const Scratch scratch;
  must(write_file(scratch / "a/b.txt", "old"));
  must(write_file(scratch / "a/b.txt", "new"));
  EXPECT_EQ(scratch.read("a/b.txt"), "new");
  EXPECT_THAT(scratch.files("a"), ElementsAre("a/b.txt"));
}

TEST(Files, ReadsTextAsWindowsSavesIt) {
  const Scratch scratch;
  EXPECT_EQ(must(read_text_file(scratch.write("a", "\xEF\xBB\xBFx\r\ny\r\n"), 99)), "x\ny\n");
}

TEST(Files, NamesWhatIsWrong) {
  const Scratch scratch;
  EXPECT_THAT(error_of(read_file(scratch / "gone", 9)).message, HasSubstr("gone: No such file"));
  EXPECT_EQ(error_of(read_file(scratch.write("big", "12345"), 4)).code, Code::too_large);
  EXPECT_THAT(error_of(read_text_file(scratch.write("l", "\xE9"), 9)).message, HasSubstr("UTF-8"));
}

TEST(Files, PrivateFolderIsClosedAndIgnored) {
  const Scratch scratch;
  must(make_private_folder(scratch / "p"));
  EXPECT_EQ(std::filesystem::status(scratch / "p").permissions(),
            std::filesystem::perms::owner_all);
  EXPECT_EQ(scratch.read("p/.gitignore"), "*\n");
}

TEST(Json, GivesTheLineOfAMistakeAndRefusesDeepNesting) {
  EXPECT_THAT(error_of(parse_json("{\n\"a\": }")).message, HasSubstr("line 2"));
  EXPECT_EQ(error_of(parse_json(std::string(100'000, '['))).code, Code::too_large);
  EXPECT_TRUE(parse_json('"' + std::string(200, '[') + '"').ok());
}

}  // namespace
}  // namespace sqlore::testing
