#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sqlore {

// The words of prose or of a name (orderDate, order_date), without case or accents. In scripts
// written without spaces each character is a word.
[[nodiscard]] std::vector<std::string> split_words(std::string_view text);

// Whether a word from split_words is English grammar that says nothing about a topic.
[[nodiscard]] bool is_filler(std::string_view word);

[[nodiscard]] bool is_number(std::string_view word);

// Equal for most inflections of one English word. Other words are unchanged.
[[nodiscard]] std::string stem(std::string word);

// The stem of each of split_words, filler included.
[[nodiscard]] std::vector<std::string> stems_of(std::string_view text);

// What keyword search compares: the stems of the words that are not filler and, in scripts
// written without spaces, each pair of neighbouring characters too.
[[nodiscard]] std::vector<std::string> search_terms(std::string_view text);

}  // namespace sqlore
