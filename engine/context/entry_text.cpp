#include "context/entry_text.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

constexpr std::size_t label_bytes = 100;

void add_part(std::string& text, std::string_view label, std::string_view part) {
  if (!part.empty()) text += fmt::format("\n  {}: {}", label, one_line(part));
}

// The fence is longer than any in the SQL, which therefore cannot close it.
std::string fenced(std::string_view sql) {
  std::string fence = "```";
  while (sql.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}sql\n{1}\n{0}\n", fence, trim(sql));
}

// "name: text", or the one of them that says it all.
std::string titled(std::string_view name, std::string_view text) {
  if (name.empty() || text.starts_with(name)) return one_line(text);
  return one_line(text.empty() ? std::string(name) : fmt::format("{}: {}", name, text));
}

}  // namespace

std::string text_of(const Rule& rule) {
  std::string text = "- ";
  if (rule.kind == Rule::Kind::metric) text += "Metric ";
  if (rule.kind == Rule::Kind::gotcha) text += "Gotcha: ";
  text += titled(rule.named ? rule.name : "", rule.text);
  if (!rule.tables.empty()) text += fmt::format(" ({})", join(rule.tables, ", "));
  add_part(text, "Calculation", rule.calculation);
  add_part(text, "Solution", rule.solution);
  return text + '\n';
}

std::string text_of(const Query& query) {
  std::string text = fmt::format("Question ({}): {}", query.verified ? "verified" : "unconfirmed",
                                 one_line(query.question));
  if (query.summary != query.question) add_part(text, "Summary", query.summary);
  if (query.connection != "default") add_part(text, "Connection", query.connection);
  add_part(text, "Note", query.notes);
  return text + '\n' + fenced(query.sql);
}

std::string text_of(const Learning& learning) {
  std::string text = learning.origin.empty() ? "- " : "- (unconfirmed) ";
  text += titled(learning.title, learning.description);
  add_part(text, "Failed", learning.failed_sql);
  if (learning.description.find(learning.error) == std::string::npos) {
    add_part(text, "Error", learning.error);
  }
  return text + '\n' + (learning.sql.empty() ? "" : fenced(learning.sql));
}

std::string text_of(const Passage& passage) {
  return fmt::format("From \"{}\":\n{}\n", one_line(passage.title), trim(passage.text));
}

std::string label_of(const Rule& rule) {
  return shorten(one_line(rule.named ? rule.name : rule.text), label_bytes);
}

std::string label_of(const Query& query) { return shorten(one_line(query.question), label_bytes); }

std::string label_of(const Learning& learning) {
  return shorten(one_line(learning.title.empty() ? learning.description : learning.title),
                 label_bytes);
}

std::string label_of(const Passage& passage) {
  return shorten(one_line(passage.title), label_bytes);
}

}  // namespace sqlore
