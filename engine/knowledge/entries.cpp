#include "knowledge/entries.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "sql/inspect.hpp"

namespace sqlore {

std::string_view name_of(Rule::Kind kind) {
  if (kind == Rule::Kind::metric) return "metric";
  return kind == Rule::Kind::rule ? "rule" : "gotcha";
}

std::string Problem::describe() const {
  if (line == 0) return fmt::format("{}: {}", file, message);
  return fmt::format("{}:{}: {}", file, line, message);
}

std::string question_key(std::string_view question) {
  constexpr std::u32string_view wide_spaces = U"\u00A0\u2009\u202F\u3000";
  constexpr std::u32string_view opening = U" \t\r\n¿¡";
  constexpr std::u32string_view closing = U" \t\r\n?!.;…。？！．；؟।";
  std::u32string text = decode_utf8(fold_case(question));
  for (char32_t& character : text) {
    if (wide_spaces.find(character) != std::u32string_view::npos) character = U' ';
  }
  if (const std::size_t last = text.find_last_not_of(closing); last != std::u32string::npos) {
    text.erase(last + 1);
    text.erase(0, text.find_first_not_of(opening));
  }
  return one_line(encode_utf8(text));
}

std::string learning_key(const Learning& learning) {
  if (!learning.is_fix()) {
    return fmt::format("{}\n{}", one_line(learning.title), one_line(learning.description));
  }
  const std::string failed = canonical_form(learning.failed_sql, generic_dialect());
  return fmt::format("fix\n{}\n{}\n{}", failed.size(), failed,
                     canonical_form(learning.sql, generic_dialect()));
}

}  // namespace sqlore
