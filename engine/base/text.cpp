#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

namespace sqlore {
namespace {

constexpr std::string_view spaces = " \t\r\n\f\v";

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

// Bytes taken by the character at the start of `text`; negative if they are not UTF-8.
utf8proc_ssize_t read_character(std::string_view text, utf8proc_int32_t& character) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &character);
}

std::string fold(std::string_view text, int options) {
  if (is_ascii(text)) return lower_ascii(text);
  const std::string valid = encode_utf8(decode_utf8(text));
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()),
                   static_cast<utf8proc_ssize_t>(valid.size()), &mapped,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
}

bool is_subsequence(std::string_view part, std::string_view whole) {
  std::size_t matched = 0;
  for (const char c : whole) {
    if (matched < part.size() && part[matched] == c) ++matched;
  }
  return matched == part.size();
}

std::string without_separators(std::string_view name) {
  std::string bare = fold_case(name);
  std::erase_if(bare, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  return bare;
}

// 0 for the same name, 1 or more for an unrelated one.
double dissimilarity(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.empty() || b.size() > 8 * a.size()) return 1;
  const std::size_t edits = edit_distance(a, b);
  const double share = static_cast<double>(edits) / static_cast<double>(b.size());
  if (edits <= std::max<std::size_t>(1, b.size() / 3) && edits < b.size()) return share;
  if (b.starts_with(a) || b.ends_with(a)) return 0.2 + share / 2;
  if (a.size() >= 3 && a[0] == b[0] && is_subsequence(a, b)) return 0.25 + share / 2;
  if (a.size() >= 4 && b.find(a) != std::string_view::npos) return 0.3 + share / 2;
  return share <= 0.5 && a.size() >= 4 && edits <= 4 ? 0.4 + share : 1;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    if (spaces.find(c) == std::string_view::npos) {
      line += c;
    } else if (line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string lower_ascii(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), lower);
  return lowered;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string fold_case(std::string_view text) { return fold(text, 0); }

std::string fold_for_search(std::string_view text) {
  std::string folded = fold(text, UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
  if (is_ascii(folded)) return folded;
  // Unicode takes these for letters of their own, but people type them plain.
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [letter, plain] :
       {Pair{"ł", "l"}, {"ø", "o"}, {"đ", "d"}, {"ı", "i"}, {"æ", "ae"}, {"œ", "oe"}}) {
    folded = replace_all(folded, letter, plain);
  }
  return folded;
}

std::u32string decode_utf8(std::string_view text) {
  std::u32string characters;
  characters.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = read_character(text, character);
    characters += size > 0 ? static_cast<char32_t>(character) : U'\uFFFD';
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  }
  return characters;
}

std::string encode_utf8(std::u32string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char32_t character : text) {
    if (character < 0x80) {
      bytes += static_cast<char>(character);
      continue;
    }
    std::array<utf8proc_uint8_t, 4> buffer{};
    const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), buffer.data());
    bytes.append(buffer.begin(), buffer.begin() + size);
  }
  return bytes;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = read_character(text, character);
    if (size <= 0) return false;
    text.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

std::string_view prefix_of(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && (static_cast<unsigned char>(text[max_bytes]) & 0xC0U) == 0x80U) {
    --max_bytes;
  }
  return text.substr(0, max_bytes);
}

std::string shorten(std::string_view text, std::size_t max_bytes) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= max_bytes) return std::string(text);
  if (max_bytes < ellipsis.size()) return {};
  return std::string(prefix_of(text, max_bytes - ellipsis.size())).append(ellipsis);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (const char32_t character : decode_utf8(text)) {
    width += static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(character)));
  }
  return width;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(before, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::vector<std::string> nearest_names(std::string_view wrong, std::span<const std::string> names) {
  const std::string wanted = without_separators(wrong);
  std::vector<std::pair<double, std::string>> scored;
  for (const std::string& name : names) {
    const double distance = dissimilarity(wanted, without_separators(name));
    if (distance < 1) scored.emplace_back(distance, name);
  }
  std::ranges::sort(scored);
  scored.erase(std::unique(scored.begin(), scored.end()), scored.end());
  std::vector<std::string> nearest;
  for (const auto& [distance, name] : scored) {
    // A clear best guess is not diluted with remote ones.
    if (nearest.size() == 3 || distance > scored.front().first + 0.2) break;
    nearest.push_back(name);
  }
  return nearest;
}

}  // namespace sqlore
