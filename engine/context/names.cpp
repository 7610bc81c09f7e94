#include "context/names.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace sqlore {

bool is_plain_byte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool mentions(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    const bool joined_left = at > 0 && is_plain_byte(text[at - 1]) && is_plain_byte(name.front());
    const bool joined_right =
        end < text.size() && is_plain_byte(text[end]) && is_plain_byte(name.back());
    if (!joined_left && !joined_right) return true;
  }
  return false;
}

std::vector<std::string> plain_words(std::string_view text) {
  std::vector<std::string> words;
  for (auto next = text.begin(); next != text.end();) {
    const auto start = std::find_if(next, text.end(), is_plain_byte);
    next = std::find_if_not(start, text.end(), is_plain_byte);
    if (start != next) words.emplace_back(start, next);
  }
  return words;
}

std::string bare_name(std::string_view table) {
  return fold_case(table.substr(table.rfind('.') + 1));
}

}  // namespace sqlore
