#include "knowledge/category.hpp"

#include <array>

#include "base/text.hpp"

namespace sqlore {
namespace {

constexpr std::array<std::string_view, 5> categories{"schema_fix", "type_error", "query_pattern",
                                                     "data_quality", "business_logic"};

// For each category but the last, phrases separated by "|", in which "*" stands for any text.
constexpr std::array<std::string_view, 4> signs{
    "column*not found|table*not found|unknown column|unknown table|doesn't exist|does not exist|"
    "no such table|no such column|undefined column|ambiguous column|column*is ambiguous",
    "type*mismatch|cannot convert|invalid*type|incompatible types|conversion failed|"
    "invalid input syntax",
    "syntax error|unexpected|parse error|mismatched input",
    "data*truncat|out of range|duplicate*key|constraint*violation|null*constraint|"
    "division by zero"};

bool holds(std::string_view text, std::string_view phrase) {
  for (const std::string_view part : split(phrase, '*')) {
    const std::size_t at = text.find(part);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + part.size());
  }
  return true;
}

}  // namespace

std::span<const std::string_view> learning_categories() { return categories; }

std::string_view category_of(std::string_view error) {
  const std::string text = lower_ascii(error);
  for (std::size_t i = 0; i < signs.size(); ++i) {
    for (const std::string_view phrase : split(signs[i], '|')) {
      if (holds(text, phrase)) return categories[i];
    }
  }
  return categories.back();
}

}  // namespace sqlore
