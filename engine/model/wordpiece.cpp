#include "model/wordpiece.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <utf8proc.h>

#include "base/text.hpp"

namespace sqlore::model {
namespace {

constexpr std::size_t longest_word = 100;  // in characters; a longer one is unknown

utf8proc_category_t category_of(char32_t c) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(c));
}

bool is_space(char32_t c) {
  const utf8proc_category_t category = category_of(c);
  return c == '\t' || c == '\n' || c == '\r' ||
         (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool is_invisible(char32_t c) {
  return !is_space(c) && (c == U'\uFFFD' || category_of(c) >= UTF8PROC_CATEGORY_CC);
}

bool is_ideograph(char32_t c) {
  constexpr std::pair<char32_t, char32_t> blocks[] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},
                                                      {0xF900, 0xFAFF},   {0x20000, 0x2A6DF},
                                                      {0x2A700, 0x2CEAF}, {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(blocks,
                             [c](auto block) { return c >= block.first && c <= block.second; });
}

// To BERT every ASCII symbol is punctuation.
bool is_word_by_itself(char32_t c) {
  const utf8proc_category_t category = category_of(c);
  const auto last = c < 0x80 ? UTF8PROC_CATEGORY_SO : UTF8PROC_CATEGORY_PO;
  return (category >= UTF8PROC_CATEGORY_PC && category <= last) || is_ideograph(c);
}

void append_folded(char32_t c, std::u32string& text) {
  std::array<utf8proc_int32_t, 8> parts{};
  const utf8proc_ssize_t count = utf8proc_decompose_char(
      static_cast<utf8proc_int32_t>(c), parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
  for (const utf8proc_int32_t part : std::span(parts).first(static_cast<std::size_t>(count))) {
    if (utf8proc_category(part) != UTF8PROC_CATEGORY_MN) {
      text += static_cast<char32_t>(utf8proc_tolower(part));
    }
  }
}

std::u32string clean(std::string_view text, bool fold) {
  std::u32string cleaned;
  for (const char32_t c : decode_utf8(text)) {
    if (is_invisible(c)) continue;
    if (fold) {
      append_folded(c, cleaned);
    } else {
      cleaned += c;
    }
  }
  return cleaned;
}

std::size_t word_length(std::u32string_view text) {
  const auto end =
      std::ranges::find_if(text, [](char32_t c) { return is_space(c) || is_word_by_itself(c); });
  return std::max<std::size_t>(1, static_cast<std::size_t>(end - text.begin()));
}

}  // namespace

WordPiece::WordPiece(std::string vocabulary) : vocabulary_(std::move(vocabulary)) {
  const std::vector<std::string_view> tokens = split(vocabulary_, '\n');
  ids_.reserve(tokens.size());
  std::int64_t id = 0;
  for (const std::string_view token : tokens) ids_.emplace(trim(token), id++);
}

bool WordPiece::usable() const {
  return ids_.contains("[CLS]") && ids_.contains("[SEP]") && ids_.contains("[UNK]");
}

std::vector<std::int64_t> WordPiece::encode(std::string_view text, std::size_t max_tokens) const {
  const std::u32string cleaned =
      clean(prefix_of(text, max_tokens * longest_word), !ids_.contains("A"));
  std::vector<std::int64_t> ids{ids_.at("[CLS]")};
  for (std::u32string_view rest = cleaned; !rest.empty() && ids.size() < max_tokens;) {
    const std::size_t length = word_length(rest);
    if (!is_space(rest.front())) add_word(rest.substr(0, length), ids);
    rest.remove_prefix(length);
  }
  ids.resize(std::min(ids.size(), max_tokens - 1));
  ids.push_back(ids_.at("[SEP]"));
  return ids;
}

// The longest known piece each time. One unknown piece makes the whole word unknown.
void WordPiece::add_word(std::u32string_view word, std::vector<std::int64_t>& ids) const {
  const std::size_t before = ids.size();
  std::string rest = encode_utf8(word);
  std::size_t mark = 0;  // the length of the "##" that starts every piece but the first
  while (word.size() <= longest_word) {
    std::string_view piece = rest;
    while (piece.size() > mark && !ids_.contains(piece)) piece.remove_suffix(1);
    if (piece.size() == mark) break;
    ids.push_back(ids_.at(piece));
    if (piece.size() == rest.size()) return;
    rest.replace(0, piece.size(), "##");
    mark = 2;
  }
  ids.resize(before);
  ids.push_back(ids_.at("[UNK]"));
}

}  // namespace sqlore::model
