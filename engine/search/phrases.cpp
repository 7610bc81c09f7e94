#include "search/phrases.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sqlore {
namespace {

// Where the first of the phrases stands, in bytes.
std::size_t first_of(Words words, std::string_view phrases) {
  const std::string text = ' ' + join(words, " ") + ' ';
  std::size_t first = std::string::npos;
  for (const std::string_view phrase : split(phrases, '|')) {
    first = std::min(first, text.find(' ' + std::string(phrase) + ' '));
  }
  return first;
}

}  // namespace

bool has_any(Words words, std::string_view phrases) {
  return first_of(words, phrases) != std::string::npos;
}

bool opens_with_any(Words words, std::string_view phrases) {
  return first_of(words.first(std::min<std::size_t>(words.size(), 8)), phrases) == 0;
}

}  // namespace sqlore
