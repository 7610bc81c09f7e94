#pragma once

#include <span>
#include <string>
#include <string_view>

// Looking for fixed phrases among words. A list of phrases is divided by "|", and each is written
// as split_words would give it.
namespace sqlore {

using Words = std::span<const std::string>;

[[nodiscard]] bool has_any(Words words, std::string_view phrases);
[[nodiscard]] bool opens_with_any(Words words, std::string_view phrases);

}  // namespace sqlore
