#include "base/tokens.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sqlore {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

// In twelfths of a token, of the byte `c` that follows `before`.
std::size_t cost_of(char before, char c) {
  if (is_lower(c)) return is_lower(before) || is_upper(before) ? 1 : 10;
  if (is_upper(c)) return is_upper(before) ? 4 : 12;
  if (c == ' ') return before == ' ' ? 2 : 0;
  if (c >= '0' && c <= '9') return before == ' ' ? 24 : 12;
  if (static_cast<unsigned char>(c) >= 0x80) return 5;
  return 11;
}

}  // namespace

std::size_t estimate_tokens(std::string_view text) {
  std::size_t twelfths = 0;
  char before = '\n';
  for (const char c : text) {
    twelfths += cost_of(before, c);
    before = c;
  }
  // However long its words, text never packs much better than this.
  return std::max((twelfths + 11) / 12, (text.size() + 3) / 4);
}

std::string cut_to_tokens(std::string_view text, std::size_t tokens) {
  constexpr std::string_view mark = "\n[cut to fit]";
  if (estimate_tokens(text) <= tokens) return std::string(text);
  const std::size_t room = tokens - std::min(tokens, estimate_tokens(mark) + 1);
  for (std::size_t now = 0; (now = estimate_tokens(text)) > room;) {
    text = prefix_of(text, text.size() * room / now);
  }
  return std::string(text).append(mark);
}

}  // namespace sqlore
