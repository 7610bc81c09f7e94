#include "sqlore/fixture.hpp"
#include "support/variable.hpp"

namespace sqlore::testing {
namespace {

class Configuration : public ::testing::Test {
 protected:
  Result<Config> load(const std::string& text, Overrides overrides = {}) const {
    overrides.config = scratch.write("team/sqlore.yaml", text);
    return load_config(overrides);
  }
  Scratch scratch;
};

TEST_F(Configuration, PathsAreRelativeToTheFileAndVariablesAreExpanded) {
  const Variable name("SQLORE_TEST_NAME", "a b");
  const Config config =
      must(load("knowledge: notes\nconnections: {shop: 'sqlite:${SQLORE_TEST_NAME}.db'}"));
  EXPECT_EQ(config.knowledge, scratch / "team/notes");
  EXPECT_EQ(config.private_folder, scratch / "team/.sqlore");
  EXPECT_EQ(config.connections.at(0).url, "sqlite:" + (scratch / "team/a b.db").string());
}

TEST_F(Configuration, RulesHoldHoweverTheyAreTyped) {
  for (const char* rules : {"denied_tables: [a, b], hidden_columns: {t: [c]}",
                            "Denied_Tables: 'a, b', HIDDEN_COLUMNS: {t: c}",
                            "denied_tables: [a, b], hidden_columns: [t.c]"}) {
    const AccessRules read =
        must(load(std::string("\xEF\xBB\xBF\r\nconnections:\r\n  x: {url: x.db, ") + rules +
                  "}\r\n"))
            .connections.at(0)
            .rules;
    EXPECT_THAT(read.denied_tables, ElementsAre("a", "b"));
    EXPECT_THAT(read.hidden_columns.at("t"), ElementsAre("c"));
  }
}

TEST_F(Configuration, AMistakeIsNamedWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"connections:\n  x:\n    url: x\n    denyed_tables: [a]",
       "line 4: connections.x.denyed_tables is not a known key. Did you mean denied_tables?"},
      {"connections: {x: {url: x, denied_tables: [a], Denied_tables: []}}", "given twice"},
      {"connections: {x: {description: y}}", "needs a url"},
      {"connections: {x: {url: '${SQLORE_TEST_UNSET}'}}", "SQLORE_TEST_UNSET"},
      {"denied_tables: [a]", "The keys here are"},
      {"limits: {max_rows: -1}", "whole number"},
      {"limits: {timeout_seconds: soon}", "must be a number"},
      {"context: {schema: all}", "auto, whole, relevant"},
      {"tools: {t: {description: d, command: 'ls -l'}}", "must be a list"},
      {"a: b\n c: d", "line 2"},
      {"just text", "keys and values"}};
  for (const auto& [text, problem] : cases) {
    const Error error = error_of(load(text));
    EXPECT_EQ(error.code, Code::configuration);
    EXPECT_THAT(error.message, AllOf(HasSubstr("sqlore.yaml"), HasSubstr(problem)));
  }
}

TEST_F(Configuration, DbCannotDropAccessRules) {
  EXPECT_EQ(error_of(load("connections: {x: {url: x, denied_tables: [a]}}", {.db = "x"})).code,
            Code::usage);
  EXPECT_EQ(must(load("connections: {x: x}", {.db = "y"})).connections.at(0).name, "default");
}

TEST_F(Configuration, AnotherProviderDoesNotInheritTheKey) {
  const std::string text =
      "model: {provider: mistral, name: a, api_key: k, options: {seed: 1, user: me}}";
  const ModelSettings same = must(load(text, {.model = "mistral:b"})).agent.model.value();
  EXPECT_EQ(same.api_key, "k");
  EXPECT_EQ(same.options, R"({"seed":1,"user":"me"})");
  const ModelSettings other = must(load(text, {.model = "ollama:qwen3:4b"})).agent.model.value();
  EXPECT_EQ(other.name, "qwen3:4b");
  EXPECT_EQ(other.api_key, "");
  EXPECT_FALSE(must(load(text, {.no_model = true})).agent.model.has_value());
}

}  // namespace
}  // namespace sqlore::testing
