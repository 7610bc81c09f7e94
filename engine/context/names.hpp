#pragma once

#include <string>
#include <string_view>
#include <vector>

// Finding the names of tables and columns in what people write.
namespace sqlore {

// An ASCII letter, a digit or an underscore.
[[nodiscard]] bool is_plain_byte(char c);

// The runs of such bytes.
[[nodiscard]] std::vector<std::string> plain_words(std::string_view text);

// Whether `name` stands in `text` other than as a part of a longer word.
[[nodiscard]] bool mentions(std::string_view text, std::string_view name);

// Case-folded, and without its schema.
[[nodiscard]] std::string bare_name(std::string_view table);

}  // namespace sqlore
