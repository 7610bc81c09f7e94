#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/result.hpp"
#include "database/connections.hpp"
#include "tool/rows_view.hpp"
#include "tool/tool.hpp"

namespace sqlore {

// "{name}" in an argument stands for that parameter. An argument that names a parameter which was
// not given is left out.
struct CommandAction {
  std::vector<std::string> arguments;
  std::filesystem::path folder = ".";
};

// "{name}" in the path or query stands for that parameter, percent-encoded. The other parameters
// go into the query string of a GET, and are the JSON body of any other method.
struct HttpAction {
  std::string url;
  std::string method = "GET";
  std::map<std::string, std::string> headers;
};

// ":name" is bound to that parameter, or to NULL if it was not given.
struct QueryAction {
  std::string sql;
  std::string connection;  // may be empty if there is only one
};

// A tool as the configuration declares it.
struct CustomToolSettings {
  std::string name;
  std::string description;
  std::vector<ToolParameter> parameters;
  std::variant<CommandAction, HttpAction, QueryAction> action;
  std::chrono::milliseconds timeout{30'000};
};

// Fails with Code::configuration if an argument could become code, a program or a host.
// `connections` must outlive the tool.
[[nodiscard]] Result<Tool> make_custom_tool(const CustomToolSettings& settings,
                                            const Connections& connections, const ViewLimits& view);

}  // namespace sqlore
