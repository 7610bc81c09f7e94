#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "model/chat.hpp"

namespace sqlore {

struct ToolParameter {
  enum class Type { string, integer, number, boolean, strings };
  std::string name;
  Type type = Type::string;
  std::string description;
  bool required = true;
  std::vector<std::string> choices;      // the only values taken; empty: any
  std::vector<std::string> suggestions;  // declared as choices are, but the tool copes with others
  std::string alias;                     // another name that models use for it
};

struct Tool {
  std::string name;
  std::string description;
  std::vector<ToolParameter> parameters;

  // Gets an object with only declared parameters, each of its declared type and the required ones
  // present. The model is given the text or the error.
  std::function<Result<std::string>(const Json& arguments, const std::stop_token& stop)> run;
};

// Fails with Code::configuration unless every provider would take its name and parameters.
Status validate(const Tool& tool);

[[nodiscard]] ToolDeclaration declaration_of(const Tool& tool);

// Checks the arguments as a model wrote them, then runs the tool. An exception becomes an error.
[[nodiscard]] Result<std::string> call_tool(const Tool& tool, std::string_view arguments,
                                            const std::stop_token& stop);

}  // namespace sqlore
