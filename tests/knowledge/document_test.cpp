#include "knowledge/document.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/results.hpp"

namespace sqlore {
namespace {

using testing::error_of;
using testing::must;
using ::testing::StartsWith;

TEST(Document, YamlBecomesATreeOfStrings) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "null"},
      {"# only a comment\n", "null"},
      {"z: no\na: 007\nv: 1.10\nn: ~\nq: 'null'",
       R"({"z":"no","a":"007","v":"1.10","n":null,"q":"null"})"},
      {"null: a column", R"({"null":"a column"})"},
      {"---\na: 1\n...\n", R"({"a":"1"})"},
      {"a: 1\n---\n---\nb: 2\n", R"([{"a":"1"},{"b":"2"}])"},
      {"a: &x [1]\nb: *x", R"({"a":["1"],"b":["1"]})"},
      {"a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}", R"({"a":{"p":"1","q":"2"},"b":{"q":"3","p":"1"}})"},
      {"sql: |\n  SELECT 1\n  # kept\n", R"({"sql":"SELECT 1\n# kept\n"})"},
  };
  for (const auto& [text, tree] : cases) EXPECT_EQ(dump(must(parse_yaml(text)).root()), tree);
}

TEST(Document, JsonScalarsKeepTheirSpelling) {
  EXPECT_EQ(dump(must(parse_json_document(R"([1.10, -7, 2024, true, null, "x"])")).root()),
            R"(["1.10","-7","2024","true",null,"x"])");
}

TEST(Document, KnowsTheLineOfEachValue) {
  for (const Document& document :
       {must(parse_yaml("\na: 1\nb:\n  - x\n  - y\n")),
        must(parse_json_document("{\n\"a\": 1\n,\"b\":\n[\"x\",\n\"y\"]}"))}) {
    EXPECT_EQ(document.line_of(document.root()["a"]), 2);
    EXPECT_EQ(document.line_of(document.root()["b"]), 3);
    EXPECT_EQ(document.line_of(document.root()["b"][1]), 5);
    EXPECT_EQ(document.line_of(Json()), 0);
  }
}

TEST(Document, FaultsNameTheirLine) {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 80; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  std::string chain = "a0: &a0 [x]\n";
  for (int i = 1; i < 200; ++i) chain += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  const std::pair<std::string, const char*> yaml[] = {
      {"a: 1\nb: 2\na: 3", "line 3: the key \"a\" is also on line 1"},
      {"a: 1\nb: c: d\n", "line 2: not valid YAML"},
      {"a: \"open\nb: 2\n", "line 2: not valid YAML: a quote is never closed"},
      {"a: &x [*x]", "line 1: not valid YAML: an alias"},
      {"a: {{name}}", "line 1: a key must be text"},
      {",", "line 1: not valid YAML"},
      {std::string(5000, '['), "line 1: values nest deeper"},
      {std::string(8'000'000, '{'), "line 1: values nest deeper"},
      {chain, "line 100: values nest deeper"},
      {bomb, "line 16: aliases repeat"},
  };
  for (const auto& [text, message] : yaml) {
    EXPECT_THAT(error_of(parse_yaml(text)).message, StartsWith(message));
  }
  const std::pair<std::string, const char*> json[] = {
      {"{\"a\": 1,\n\"a\": 2}", "line 2: the key \"a\""},
      {"{\n\"a\": 1,\n}", "line 3: not valid JSON: syntax error"},
      {"{}\n{}", "line 2: not valid JSON"},
      {"[1e999]", "line 1: not valid JSON: number overflow"},
      {std::string(5000, '['), "line 1: values nest deeper"},
  };
  for (const auto& [text, message] : json) {
    EXPECT_THAT(error_of(parse_json_document(text)).message, StartsWith(message));
  }
}

}  // namespace
}  // namespace sqlore
