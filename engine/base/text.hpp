#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Text is UTF-8 throughout. No function here fails on bytes that are not.
namespace sqlore {

[[nodiscard]] std::string_view trim(std::string_view text);

// Trims, and turns each run of white space into one space.
[[nodiscard]] std::string one_line(std::string_view text);

// The pieces between separators, empty ones included.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

[[nodiscard]] std::string join(std::span<const std::string> pieces, std::string_view separator);

// `from` must not be empty.
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from,
                                      std::string_view to);

// ASCII only, which is how SQL compares keywords and SQLite compares names.
[[nodiscard]] std::string lower_ascii(std::string_view text);
[[nodiscard]] bool equals_ignoring_case(std::string_view a, std::string_view b);

// Composed and case-folded, for comparing what people type in any script.
[[nodiscard]] std::string fold_case(std::string_view text);

// As fold_case, and also without accents, ligatures or full-width forms.
[[nodiscard]] std::string fold_for_search(std::string_view text);

// Invalid bytes become U+FFFD.
[[nodiscard]] std::u32string decode_utf8(std::string_view text);
[[nodiscard]] std::string encode_utf8(std::u32string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);

// The longest prefix of at most `max_bytes` that splits no character.
[[nodiscard]] std::string_view prefix_of(std::string_view text, std::size_t max_bytes);

// `text`, or a prefix of it and "…", in at most `max_bytes`.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t max_bytes);

// Terminal columns.
[[nodiscard]] std::size_t display_width(std::string_view text);

// Insertions, deletions, replacements and swaps of neighbours, counted in bytes.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

// Up to three of `names` that `wrong` may be a typo, an abbreviation or a part of, best first.
[[nodiscard]] std::vector<std::string> nearest_names(std::string_view wrong,
                                                     std::span<const std::string> names);

}  // namespace sqlore
