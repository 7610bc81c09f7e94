#include <gmock/gmock.h>

#include "base/files.hpp"
#include "sqlore/engine.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore::testing {
namespace {

TEST(Demo, EveryVerifiedQuestionIsAnsweredWithRowsAndNoWarning) {
  const std::filesystem::path source = SQLORE_SOURCE;
  const Scratch scratch;
  scratch.run_sql("shop.sqlite", must(read_file(source / "tools/demo/shop.sql", 1U << 20U)));
  std::filesystem::copy(source / "tools/demo/sqlore.yaml", scratch.path());
  Reporter reporter;
  reporter.warn = [](std::string_view message) { ADD_FAILURE() << message; };
  Engine engine = must(Engine::open(
      must(load_config({.config = scratch / "sqlore.yaml", .knowledge = source / "knowledge"})),
      reporter));

  const auto knowledge = engine.knowledge();
  EXPECT_GE(knowledge->counts().queries, 8U);
  for (const auto& file : knowledge->files) {
    for (const Query& query : file->queries) {
      const Answer answer = engine.ask({query.question});
      ASSERT_EQ(answer.origin, Answer::Origin::verified) << query.question;
      EXPECT_FALSE(answer.rows.value().rows.empty()) << query.question;
    }
  }
}

}  // namespace
}  // namespace sqlore::testing
