#include "tool/custom_tool.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/http.hpp"
#include "base/text.hpp"
#include "sql/tokens.hpp"
#include "tool/process.hpp"

namespace sqlore {
namespace {

using Run = decltype(Tool::run);

constexpr std::size_t max_output_bytes = 1U << 20U;
constexpr std::size_t max_quoted_bytes = 500;

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dump(value);
}

struct Gap {
  std::size_t at = std::string_view::npos;
  std::string name;
};

Gap first_placeholder(std::string_view text, const CustomToolSettings& tool) {
  Gap first;
  for (const ToolParameter& parameter : tool.parameters) {
    const std::size_t at = text.find("{" + parameter.name + "}");
    if (at < first.at) first = {at, parameter.name};
  }
  return first;
}

bool has_placeholder(std::string_view text, const CustomToolSettings& tool) {
  return !first_placeholder(text, tool).name.empty();
}

// Braces are also a part of awk, jq and JSON, so only a near miss of a parameter is a mistake.
Status check_braces(std::string_view text, const CustomToolSettings& tool) {
  std::vector<std::string> names;
  for (const ToolParameter& parameter : tool.parameters) names.push_back(parameter.name);
  for (const std::string_view piece : split(text, '{') | std::views::drop(1)) {
    const std::string name(piece.substr(0, piece.find('}')));
    const std::vector<std::string> near = nearest_names(name, names);
    if (!near.empty() && near.front() != name && std::ranges::all_of(name, is_word_byte)) {
      return Error{Code::configuration,
                   fmt::format("{{{}}} is not one of its parameters. Did you mean {{{}}}?", name,
                               near.front())};
    }
  }
  return Done{};
}

// One pass, so that a value which looks like a placeholder stays as it is.
template <typename ValueOf>
std::string fill(std::string_view pattern, const CustomToolSettings& tool, ValueOf value_of) {
  std::string filled;
  for (Gap next; !(next = first_placeholder(pattern, tool)).name.empty();) {
    filled.append(pattern.substr(0, next.at)).append(value_of(next.name));
    pattern.remove_prefix(next.at + next.name.size() + 2);
  }
  return filled.append(pattern);
}

// The script that a shell or an interpreter is given, which is the first argument after its
// options. Empty if the command runs no interpreter.
std::string_view script_in(const std::vector<std::string>& arguments) {
  static const std::set<std::string> interpreters{"sh",   "bash", "dash", "zsh",  "ksh",
                                                  "fish", "perl", "ruby", "node", "python"};
  const auto is_interpreter = [](const std::string& argument) {
    const std::string program = std::filesystem::path(argument).filename().string();
    return interpreters.contains(program.substr(0, program.find_first_of("0123456789")));
  };
  const auto program =
      static_cast<std::size_t>(std::ranges::find_if(arguments, is_interpreter) - arguments.begin());
  for (std::size_t i = program + 1; i < arguments.size(); ++i) {
    if (!arguments[i].starts_with('-')) return arguments[i];
    if (arguments[i].ends_with('o')) ++i;  // -o pipefail
  }
  return {};
}

Result<std::vector<std::string>> fill_arguments(const CustomToolSettings& tool,
                                                const CommandAction& action, const Json& given) {
  std::vector<std::string> arguments;
  for (const std::string& pattern : action.arguments) {
    bool complete = true;
    bool numeric = true;
    std::string argument = fill(pattern, tool, [&](const std::string& name) {
      complete = complete && given.contains(name);
      numeric = numeric && complete && given[name].is_number();
      return complete ? text_of(given[name]) : std::string();
    });
    if (!complete) continue;
    const bool becomes_option = argument.starts_with('-') && !pattern.starts_with('-') &&
                                !numeric && std::ranges::count(arguments, "--") == 0;
    if (becomes_option || argument.find('\0') != std::string::npos) {
      return Error{Code::invalid_argument, "a value may not start with - or hold a NUL character"};
    }
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

Result<Run> runner_for(const CustomToolSettings& tool, const CommandAction& action) {
  if (action.arguments.empty() || has_placeholder(action.arguments.front(), tool)) {
    return Error{Code::configuration, "its command must start with a fixed program"};
  }
  if (const Status spelt = check_braces(join(action.arguments, " "), tool); !spelt) {
    return spelt.error();
  }
  if (has_placeholder(script_in(action.arguments), tool)) {
    return Error{Code::configuration,
                 "a parameter inside a script would run as code. Pass it as an argument after "
                 "the script, as in [sh, -c, 'echo \"$1\"', sh, \"{name}\"]"};
  }
  return Run([tool, action](const Json& given, const std::stop_token& stop) -> Result<std::string> {
    const auto arguments = fill_arguments(tool, action, given);
    if (!arguments) return arguments.error();
    const auto ran = run_command({*arguments, action.folder, tool.timeout, max_output_bytes}, stop);
    if (!ran) return ran.error();
    if (ran->status == 0) return ran->output;
    return Error{Code::tool_failed,
                 fmt::format("{} exited with status {}: {}", tool.name, ran->status,
                             shorten(trim(ran->errors.empty() ? ran->output : ran->errors),
                                     max_quoted_bytes))};
  });
}

Result<HttpRequest> fill_request(const CustomToolSettings& tool, const HttpAction& action,
                                 const Json& given) {
  HttpRequest request{.method = action.method,
                      .headers = action.headers,
                      .timeout = tool.timeout,
                      .max_body_bytes = max_output_bytes};
  Json rest = given;
  bool climbs = false;
  request.url = fill(action.url, tool, [&](const std::string& name) {
    const std::string value = given.contains(name) ? text_of(given[name]) : std::string();
    climbs = climbs || value == "." || value == "..";
    rest.erase(name);
    return url_encode(value);
  });
  if (climbs) return Error{Code::invalid_argument, "a value in a URL may not be . or .."};

  if (action.method != "GET") {
    request.headers.try_emplace("Content-Type", "application/json");
    request.body = dump(rest);
    return request;
  }
  for (const auto& [name, value] : rest.items()) {
    request.url += fmt::format("{}{}={}", request.url.find('?') == std::string::npos ? '?' : '&',
                               name, url_encode(text_of(value)));
  }
  return request;
}

Result<Run> runner_for(const CustomToolSettings& tool, const HttpAction& action) {
  const std::string& url = action.url;
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    return Error{Code::configuration, "its url must start with http:// or https://"};
  }
  if (const Status spelt = check_braces(url, tool); !spelt) return spelt.error();
  if (has_placeholder(url.substr(0, url.find_first_of("/?", url.find("//") + 2)), tool)) {
    return Error{Code::configuration, "a parameter may not choose the host of its url"};
  }
  return Run([tool, action](const Json& given, const std::stop_token& stop) -> Result<std::string> {
    const auto request = fill_request(tool, action, given);
    if (!request) return request.error();
    const auto response = send(*request, stop);
    if (!response) return response.error();
    if (response->ok()) return response->body;
    return Error{Code::tool_failed, fmt::format("{} got HTTP {}: {}", tool.name, response->status,
                                                shorten(trim(response->body), max_quoted_bytes))};
  });
}

Cell cell_of(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return std::int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  return text_of(value);
}

Result<Run> runner_for(const CustomToolSettings& tool, const QueryAction& action,
                       const Connections& connections, const ViewLimits& view) {
  if (has_placeholder(action.sql, tool)) {
    return Error{Code::configuration, "a query takes its parameters as :name, not {name}"};
  }
  const Result<Database*> found = connections.one(action.connection);
  if (!found) return Error{Code::configuration, found.error().describe()};
  for (const Token& token : Tokens(action.sql, (*found)->dialect())) {
    if (token.kind == Token::Kind::parameter &&
        std::ranges::count(tool.parameters, token.text.substr(1), &ToolParameter::name) == 0) {
      return Error{Code::configuration,
                   fmt::format("{} in its query is not one of its parameters", token.text)};
    }
  }
  return Run([tool, action, view, database = *found](
                 const Json& given, const std::stop_token& stop) -> Result<std::string> {
    const Result<CheckedQuery> query = database->check(action.sql, {}, stop);
    // The model did not write this query, and must not learn restricted names from it.
    if (!query && is_refusal(query.error().code)) {
      return Error{query.error().code, fmt::format("the guard refuses the query of {}", tool.name)};
    }
    if (!query) return query.error();
    Parameters values;
    for (const ToolParameter& parameter : tool.parameters) {
      values[parameter.name] = cell_of(given.value(parameter.name, Json()));
    }
    const Result<Rows> rows = database->run(*query, stop, values);
    if (!rows) return view_of(rows.error(), view);
    return view_of(*rows, view);
  });
}

}  // namespace

Result<Tool> make_custom_tool(const CustomToolSettings& settings, const Connections& connections,
                              const ViewLimits& view) {
  const Result<Run> run = std::visit(
      [&]<typename Action>(const Action& action) {
        if constexpr (std::is_same_v<Action, QueryAction>) {
          return runner_for(settings, action, connections, view);
        } else {
          return runner_for(settings, action);
        }
      },
      settings.action);
  if (!run) {
    return Error{Code::configuration,
                 fmt::format("tool \"{}\": {}", settings.name, run.error().message)};
  }
  return Tool{settings.name, settings.description, settings.parameters, *run};
}

}  // namespace sqlore
