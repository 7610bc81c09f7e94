#include "search/words.hpp"

#include <algorithm>
#include <unordered_set>

#include <utf8proc.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

enum class Kind { separator, lower, upper, digit, mark, unspaced };

bool is_unspaced(char32_t c) {
  return (c >= 0x0E00 && c <= 0x0EFF) ||  // Thai, Lao
         (c >= 0x1000 && c <= 0x109F) ||  // Myanmar
         (c >= 0x1780 && c <= 0x17FF) ||  // Khmer
         (c >= 0x3040 && c <= 0x9FFF) ||  // kana, Han
         (c >= 0xAC00 && c <= 0xD7AF) ||  // Hangul, whose particles are glued to their nouns
         (c >= 0xF900 && c <= 0xFAFF) || (c >= 0xFF66 && c <= 0xFF9F) ||
         (c >= 0x20000 && c <= 0x323AF);
}

Kind kind_of(char32_t c) {
  if (c >= 'a' && c <= 'z') return Kind::lower;  // nearly all, and so worth sparing the look-up
  switch (utf8proc_category(static_cast<utf8proc_int32_t>(c))) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
      return Kind::upper;
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
      return is_unspaced(c) ? Kind::unspaced : Kind::lower;
    case UTF8PROC_CATEGORY_ND:
      return Kind::digit;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
      return Kind::mark;
    default:
      return Kind::separator;
  }
}

// Whether a new word starts at `rest`, whose first character is of kind `now`.
bool starts_word(Kind before, Kind now, std::u32string_view rest) {
  if (now == Kind::unspaced || before == Kind::unspaced) return true;
  if ((now == Kind::digit) != (before == Kind::digit)) return true;
  if (now != Kind::upper) return false;
  // The S of HTTPStatus starts a word; the D of IDs does not.
  return before == Kind::lower ||
         (rest.size() > 2 && kind_of(rest[1]) == Kind::lower && kind_of(rest[2]) == Kind::lower);
}

// Calls visit(word, glued), where `glued` says that this word and the last are neighbouring
// characters of an unspaced script.
template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  const std::u32string decoded = decode_utf8(text);
  const std::u32string_view characters = decoded;
  std::size_t start = 0;
  Kind before = Kind::separator;
  bool glued = false;
  for (std::size_t i = 0; i <= characters.size(); ++i) {
    const Kind now = i < characters.size() ? kind_of(characters[i]) : Kind::separator;
    if (now == Kind::mark) continue;
    if (before == Kind::separator) {
      start = i;
    } else if (now == Kind::separator || starts_word(before, now, characters.substr(i))) {
      visit(fold_for_search(encode_utf8(characters.substr(start, i - start))), glued);
      glued = now == Kind::unspaced && before == Kind::unspaced;
      start = i;
    }
    before = now;
  }
}

bool drop_suffix(std::string& word, std::string_view suffix, std::size_t shortest_stem) {
  if (word.size() < suffix.size() + shortest_stem || !word.ends_with(suffix)) return false;
  word.resize(word.size() - suffix.size());
  return true;
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for_each_word(text, [&](std::string word, bool) { words.push_back(std::move(word)); });
  return words;
}

bool is_filler(std::string_view word) {
  static const std::unordered_set<std::string_view> fillers = [] {
    const auto words = split(
        "a about all along also am an and any are as at be been being both but by can could did do "
        "does each every find for from get give had has have he her his how i if in into is it its "
        "list many me much my of on or our please return s she should show so some tell than that "
        "the their them then there these they this those to us was we were what when where which "
        "who whom whose will with would you your",
        ' ');
    return std::unordered_set<std::string_view>(words.begin(), words.end());
  }();
  return fillers.contains(word);
}

bool is_number(std::string_view word) {
  return word.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string stem(std::string word) {
  if (!word.ends_with("ss") && !word.ends_with("us")) drop_suffix(word, "s", 2);
  if (drop_suffix(word, "ing", 3) || drop_suffix(word, "ed", 3)) {
    // shipped, but not called or missed
    const char last = word.back();
    if (word.size() > 3 && last == word[word.size() - 2] && last >= 'a' && last <= 'z' &&
        last != 'l' && last != 's') {
      word.pop_back();
    }
  } else {
    drop_suffix(word, "e", 3);
  }
  if (drop_suffix(word, "y", 2)) word += 'i';
  return word;
}

std::vector<std::string> stems_of(std::string_view text) {
  std::vector<std::string> words = split_words(text);
  for (std::string& word : words) word = stem(std::move(word));
  return words;
}

std::vector<std::string> search_terms(std::string_view text) {
  std::vector<std::string> terms;
  std::string last;
  for_each_word(text, [&](std::string word, bool glued) {
    if (glued) terms.push_back(last + word);
    if (!word.empty() && !is_filler(word)) terms.push_back(stem(word));
    last = std::move(word);
  });
  return terms;
}

}  // namespace sqlore
