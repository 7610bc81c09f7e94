#include "tool/tool.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/results.hpp"
#include "tool/rows_view.hpp"

namespace sqlore::testing {
namespace {

using ::testing::HasSubstr;
using Type = ToolParameter::Type;

const Tool echo{"echo",
                "Echoes",
                {{.name = "text", .alias = "words"},
                 {.name = "count", .type = Type::integer, .required = false},
                 {.name = "tags", .type = Type::strings, .required = false},
                 {.name = "mode", .required = false, .choices = {"a", "b"}}},
                [](const Json& arguments, const std::stop_token&) { return dump(arguments); }};

TEST(Tool, TakesArgumentsAsSmallModelsWriteThem) {
  EXPECT_EQ(must(call_tool(
                echo, R"({"words": 5, "count": "3", "tags": "x", "mode": null, "more": 1})", {})),
            R"({"text":"5","count":3,"tags":["x"]})");
}

TEST(Tool, NamesWhatIsWrongWithArguments) {
  for (const auto& [arguments, problem] : {std::pair{"", "text is required"},
                                           {R"({"text": " "})", "text is required"},
                                           {R"({"text": )", "JSON object"},
                                           {R"({"text": "x", "count": "many"})", "count must be"},
                                           {R"({"text": "x", "mode": "c"})", "one of: a, b"}}) {
    EXPECT_THAT(error_of(call_tool(echo, arguments, {})).message, HasSubstr(problem));
  }
}

TEST(Tool, AnExceptionIsAnError) {
  Tool broken{"broken", "Throws"};
  broken.run = [](const Json&, const std::stop_token&) -> Result<std::string> {
    throw std::runtime_error("out of tea");
  };
  EXPECT_EQ(error_of(call_tool(broken, "", {})).message, "broken failed: out of tea");
}

Json view_of_rows(std::size_t count, const std::string& cell) {
  const std::string view = view_of({{{"c"}}, std::vector<Row>(count, Row{cell})}, {});
  EXPECT_LE(decode_utf8(view).size(), 8000U);
  return Json::parse(view);
}

TEST(RowsView, ShowsASmallResultWhole) {
  const Json view = view_of_rows(50, "x");
  EXPECT_EQ(view["rows"].size(), 50U);
  EXPECT_EQ(view["truncated"], false);
}

TEST(RowsView, CutsAtFiftyRowsAndSaysSo) {
  const Json view = view_of_rows(51, "x");
  EXPECT_EQ(view["rows"].size(), 50U);
  EXPECT_EQ(view["truncated"], true);
  EXPECT_THAT(view["note"].get<std::string>(), HasSubstr("50 of 51"));
}

TEST(RowsView, CutsLongResultsAtWholeRows) {
  const std::string cell(1000, 'x');
  EXPECT_EQ(view_of_rows(20, cell)["rows"], Json(std::vector(7, std::vector{cell})));
  EXPECT_EQ(view_of_rows(1, std::string(9000, 'x'))["row_count"], 0);
}

}  // namespace
}  // namespace sqlore::testing
