#include "agent/reply_reader.hpp"

#include <algorithm>
#include <cctype>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view fence = "```";

struct Block {
  std::string language;
  std::string_view code;
  bool is_closed = false;
};

// The last block may lack its closing fence.
std::vector<Block> blocks_in(std::string_view text) {
  std::vector<Block> blocks;
  for (std::size_t start = 0; (start = text.find(fence)) != npos;) {
    text.remove_prefix(std::min(text.find_first_not_of('`', start), text.size()));
    const std::size_t end = std::min(text.find(fence), text.size());
    const std::string_view inside = text.substr(0, end);
    const std::string_view first_word = inside.substr(0, inside.find_first_of(" \t\r\n{"));
    Block block{lower_ascii(first_word), trim(inside.substr(first_word.size()))};
    if (block.language == "select" || block.language == "with") block = {"", trim(inside)};
    block.is_closed = end < text.size();
    blocks.push_back(block);
    text.remove_prefix(std::min(text.find_first_not_of('`', end), text.size()));
  }
  return blocks;
}

bool starts_with_word(std::string_view text, std::string_view word) {
  return text.starts_with(word) && (text.size() == word.size() ||
                                    std::isspace(static_cast<unsigned char>(text[word.size()])));
}

// Prose starts with "Select" or "With"; SQL is all in one case.
bool starts_query(std::string_view text) {
  while (text.starts_with("--")) text = trim(text.substr(std::min(text.find('\n'), text.size())));
  if (starts_with_word(text, "SELECT") || starts_with_word(text, "select")) return true;
  if (!starts_with_word(text, "WITH") && !starts_with_word(text, "with")) return false;
  const std::string lowered = one_line(lower_ascii(text.substr(0, 300)));
  return lowered.find(" as (") != npos || lowered.find(" as(") != npos;
}

// An unfenced query ends with a semicolon at the end of a line, or before prose.
std::size_t length_of_query(std::string_view text) {
  std::size_t length = 0;
  bool after_blank = false;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view content = trim(line);
    const bool is_prose = content.size() > 1 &&
                          std::isupper(static_cast<unsigned char>(content[0])) &&
                          std::islower(static_cast<unsigned char>(content[1]));
    if (is_prose && (after_blank || content.ends_with('.'))) break;
    length += line.size() + 1;
    if (content.ends_with(';')) break;
    after_blank = content.empty();
  }
  return std::min(length, text.size());
}

std::optional<ToolCall> call_from(const Json& json, std::span<const Tool> tools) {
  const Json& call =
      json.contains("function") && json["function"].is_object() ? json["function"] : json;
  const std::string name = string_at(call, "name");
  if (std::ranges::find(tools, name, &Tool::name) == tools.end()) return std::nullopt;
  const Json arguments = call.value("arguments", call.value("parameters", Json::object()));
  return ToolCall{new_call_id(), name,
                  arguments.is_string() ? arguments.get<std::string>() : dump(arguments)};
}

// The JSON texts of a reply: each <tool_call>, or its one fenced block, or all of it.
std::vector<std::string_view> json_parts(std::string_view reply) {
  constexpr std::string_view open = "<tool_call>";
  std::vector<std::string_view> parts;
  for (std::size_t at = reply.find(open); at != npos; at = reply.find(open, at + 1)) {
    const std::string_view rest = reply.substr(at + open.size());
    parts.push_back(rest.substr(0, rest.find("</tool_call>")));
  }
  if (!parts.empty()) return parts;
  const std::vector<Block> blocks = blocks_in(reply);
  return {reply.starts_with(fence) && blocks.size() == 1 ? blocks.front().code : reply};
}

}  // namespace

std::vector<ToolCall> calls_in(std::string_view reply, std::span<const Tool> tools) {
  std::vector<ToolCall> calls;
  for (const std::string_view part : json_parts(trim(reply))) {
    const Result<Json> json = parse_json(part);
    if (!json) return {};
    for (const Json& item : json->is_array() ? *json : Json::array({*json})) {
      std::optional<ToolCall> call = call_from(item, tools);
      if (!call) return {};
      calls.push_back(*std::move(call));
    }
  }
  return calls;
}

std::optional<std::string> fenced_sql_in(std::string_view reply) {
  std::optional<std::string> sql;
  for (const auto& [language, code, is_closed] : blocks_in(reply)) {
    const bool is_sql = language.empty() ? starts_query(code) : language.find("sql") != npos;
    if (is_sql && !code.empty()) sql = code;
  }
  return sql;
}

std::optional<std::string> sql_in(std::string_view reply) {
  std::optional<std::string> sql = fenced_sql_in(reply);
  if (sql) return sql;
  const std::vector<std::string_view> pieces = split(reply, '`');
  for (std::size_t i = 1; i + 1 < pieces.size(); i += 2) {
    if (starts_query(pieces[i]) && pieces[i].find(' ') != npos) sql = pieces[i];
  }
  while (!(reply = trim(reply)).empty()) {
    std::size_t length = std::min(reply.find('\n'), reply.size());
    if (!reply.starts_with("--") && starts_query(reply)) {
      length = length_of_query(reply);
      sql = trim(reply.substr(0, length));
    }
    reply.remove_prefix(length);
  }
  return sql;
}

bool ends_after_sql(std::string_view reply) {
  return fenced_sql_in(reply) && blocks_in(reply).back().is_closed;
}

std::string connection_named_in(std::string_view sql) {
  constexpr std::string_view mark = "-- connection:";
  if (!equals_ignoring_case(sql.substr(0, mark.size()), mark)) return {};
  return std::string(trim(sql.substr(mark.size(), sql.find('\n') - mark.size())));
}

}  // namespace sqlore
