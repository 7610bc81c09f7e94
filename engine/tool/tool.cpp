#include "tool/tool.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

using Type = ToolParameter::Type;

std::string_view schema_type(Type type) {
  switch (type) {
    case Type::integer:
      return "integer";
    case Type::number:
      return "number";
    case Type::boolean:
      return "boolean";
    case Type::strings:
      return "array";
    case Type::string:
      break;
  }
  return "string";
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  });
}

bool has_type(const Json& value, Type type) {
  switch (type) {
    case Type::integer:
      return value.is_number_integer();
    case Type::number:
      return value.is_number();
    case Type::boolean:
      return value.is_boolean();
    case Type::strings:
      return value.is_array() && std::all_of(value.begin(), value.end(),
                                             [](const Json& item) { return item.is_string(); });
    case Type::string:
      break;
  }
  return value.is_string();
}

// Small models write "5" for 5, 5 for "5" and "a" for ["a"].
Json coerced(const Json& value, Type type) {
  if (type == Type::string) return value.is_number() ? Json(dump(value)) : value;
  if (!value.is_string()) return value;
  const Result<Json> inner = parse_json(value.get<std::string>());
  if (inner && has_type(*inner, type)) return *inner;
  return type == Type::strings ? Json::array({value}) : value;
}

const Json* given_value(const Json& arguments, const ToolParameter& parameter) {
  for (const std::string& name : {parameter.name, parameter.alias}) {
    const auto found = arguments.find(name);
    if (name.empty() || found == arguments.end() || found->is_null()) continue;
    if (!found->is_string() || !trim(found->get_ref<const std::string&>()).empty()) return &*found;
  }
  return nullptr;
}

Result<Json> checked_arguments(const Tool& tool, std::string_view text) {
  const Result<Json> given = parse_json(trim(text).empty() ? "{}" : text);
  if (!given || !given->is_object()) {
    return Error{Code::invalid_argument, "the arguments must be one JSON object"};
  }
  Json checked = Json::object();
  for (const ToolParameter& parameter : tool.parameters) {
    const Json* found = given_value(*given, parameter);
    if (found == nullptr) {
      if (!parameter.required) continue;
      return Error{Code::invalid_argument, fmt::format("{} is required", parameter.name)};
    }
    Json value = coerced(*found, parameter.type);
    if (!has_type(value, parameter.type)) {
      return Error{Code::invalid_argument, fmt::format("{} must be of type {}", parameter.name,
                                                       schema_type(parameter.type))};
    }
    if (!parameter.choices.empty() &&
        std::ranges::count(parameter.choices, value.get<std::string>()) == 0) {
      return Error{Code::invalid_argument, fmt::format("{} must be one of: {}", parameter.name,
                                                       join(parameter.choices, ", "))};
    }
    checked[parameter.name] = std::move(value);
  }
  return checked;
}

}  // namespace

Status validate(const Tool& tool) {
  const auto invalid = [&](std::string_view why) {
    return Error{Code::configuration, fmt::format("tool \"{}\": {}", tool.name, why)};
  };
  if (!is_plain_name(tool.name)) return invalid("a name is 1 to 64 letters, digits, _ or -");
  if (trim(tool.description).empty()) return invalid("it needs a description");
  if (!tool.run) return invalid("it has nothing to run");
  for (const ToolParameter& parameter : tool.parameters) {
    if (!is_plain_name(parameter.name)) {
      return invalid("a parameter's name is 1 to 64 letters, digits, _ or -");
    }
    if (!parameter.choices.empty() && parameter.type != Type::string) {
      return invalid("only a string parameter can have choices");
    }
  }
  return Done{};
}

ToolDeclaration declaration_of(const Tool& tool) {
  Json properties = Json::object();
  Json required = Json::array();
  for (const ToolParameter& parameter : tool.parameters) {
    Json& property = properties[parameter.name];
    property["type"] = schema_type(parameter.type);
    if (parameter.type == Type::strings) property["items"]["type"] = "string";
    if (!parameter.description.empty()) property["description"] = parameter.description;
    if (!parameter.choices.empty()) property["enum"] = parameter.choices;
    if (!parameter.suggestions.empty()) property["enum"] = parameter.suggestions;
    if (parameter.required) required.push_back(parameter.name);
  }
  Json schema{{"type", "object"}, {"properties", properties}};
  if (!required.empty()) schema["required"] = required;
  return {tool.name, tool.description, dump(schema)};
}

Result<std::string> call_tool(const Tool& tool, std::string_view arguments,
                              const std::stop_token& stop) {
  const Result<Json> checked = checked_arguments(tool, arguments);
  if (!checked) return checked.error();
  try {
    return tool.run(*checked, stop);
  } catch (const std::exception& failure) {
    return Error{Code::tool_failed, fmt::format("{} failed: {}", tool.name, failure.what())};
  }
}

}  // namespace sqlore
