#include "tool/custom_tool.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/http_server.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Action = decltype(CustomToolSettings::action);

class CustomTool : public ::testing::Test {
 protected:
  Result<Tool> make(const Action& action, std::chrono::milliseconds timeout = 30s) const {
    return make_custom_tool(
        {"t", "A tool", {{"value"}, {.name = "extra", .required = false}}, action, timeout},
        connections, {});
  }

  Result<std::string> use(const Action& action, const std::string& value) const {
    return call_tool(must(make(action)), dump(Json{{"value", value}}), {});
  }

  Scratch scratch;
  const std::vector<ConnectionSettings> settings{
      {.url =
           scratch
               .run_sql(
                   "db",
                   "CREATE TABLE t (a); INSERT INTO t VALUES ('x'), ('y'); CREATE TABLE pay (b);")
               .string(),
       .rules = {.denied_tables = {"pay"}}}};
  Connections connections{settings, {}};
};

TEST_F(CustomTool, ACommandGetsEachValueAsOneUntouchedArgument) {
  const std::string value = "a b; $(touch made) `x` '\" {extra} *";
  EXPECT_EQ(
      must(use(CommandAction{{"printf", "[%s]", "{value}", "--x={extra}"}, scratch.path()}, value)),
      "[" + value + "]");
  EXPECT_FALSE(std::filesystem::exists(scratch / "made"));
}

TEST_F(CustomTool, AValueCannotBecomeAnOption) {
  EXPECT_EQ(error_of(use(CommandAction{{"echo", "{value}"}}, "-n")).code, Code::invalid_argument);
  EXPECT_EQ(must(use(CommandAction{{"printf", "--", "{value}"}}, "-n")), "-n");
}

TEST_F(CustomTool, ADeclarationCannotMakeAValueIntoCode) {
  for (const Action& action : std::vector<Action>{
           CommandAction{{"{value}"}}, CommandAction{{"sh", "-c", "echo {value}"}},
           CommandAction{{"env", "/bin/bash", "-eo", "pipefail", "-c", "echo {value}"}},
           CommandAction{{"python3.12", "-c", "print({value})"}}, HttpAction{"http://{value}/x"},
           HttpAction{"file:///x"}, CommandAction{{"echo", "{vlaue}"}},
           QueryAction{"SELECT :other"}, QueryAction{"SELECT * FROM t WHERE a = '{value}'"}}) {
    EXPECT_EQ(error_of(make(action)).code, Code::configuration);
  }
  EXPECT_EQ(must(use(CommandAction{{"sh", "-c", "echo \"$1\"", "sh", "{value}"}}, "$HOME")),
            "$HOME\n");
}

TEST_F(CustomTool, AFailingCommandSaysWhy) {
  EXPECT_THAT(error_of(use(CommandAction{{"sh", "-c", "echo no >&2; exit 4"}}, "x")).message,
              HasSubstr("status 4: no"));
  EXPECT_THAT(error_of(use(CommandAction{{"./missing"}}, "x")).message, HasSubstr("No such file"));
  EXPECT_EQ(error_of(use(CommandAction{{"yes"}}, "x")).code, Code::too_large);
  const Tool hanging = must(make(CommandAction{{"sleep", "600"}}, 50ms));
  EXPECT_EQ(error_of(call_tool(hanging, R"({"value": "x"})", {})).code, Code::timeout);
}

TEST_F(CustomTool, AnHttpCallEncodesItsValues) {
  const HttpServer server(in_turn({{.body = "1.08"}}));
  const Tool tool =
      must(make(HttpAction{server.url() + "/rates/{value}", "GET", {{"X-Key", "k"}}}));
  EXPECT_EQ(must(call_tool(tool, R"({"value": "a/b?c", "extra": "x&y=1"})", {})), "1.08");
  EXPECT_EQ(server.requests().at(0).target, "/rates/a%2Fb%3Fc?extra=x%26y%3D1");
  EXPECT_EQ(server.requests().at(0).headers.at("x-key"), "k");
  EXPECT_EQ(error_of(call_tool(tool, R"({"value": ".."})", {})).code, Code::invalid_argument);
}

TEST_F(CustomTool, APostSendsJsonAndReportsAFailure) {
  const HttpServer server(in_turn({{.status = 503, .body = "busy"}}));
  EXPECT_THAT(error_of(use(HttpAction{server.url(), "POST"}, "\"")).message,
              HasSubstr("503: busy"));
  EXPECT_EQ(server.requests().at(0).body, R"({"value":"\""})");
}

TEST_F(CustomTool, AQueryBindsItsValuesAndPassesTheGuard) {
  const QueryAction query{"SELECT a FROM t WHERE a = :value AND :extra IS NULL"};
  EXPECT_THAT(must(use(query, "x")), HasSubstr(R"("rows":[["x"]])"));
  EXPECT_THAT(must(use(query, "x' OR '1'='1")), HasSubstr(R"("rows":[])"));
  EXPECT_EQ(error_of(use(QueryAction{"SELECT * FROM pay"}, "x")).message,
            "the guard refuses the query of t");
}

}  // namespace
}  // namespace sqlore::testing
