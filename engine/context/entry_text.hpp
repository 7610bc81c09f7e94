#pragma once

#include <string>

#include "knowledge/entries.hpp"

namespace sqlore {

// An entry as a model reads it, ending with a line break. What no person has checked is marked
// "unconfirmed".
[[nodiscard]] std::string text_of(const Rule& rule);
[[nodiscard]] std::string text_of(const Query& query);
[[nodiscard]] std::string text_of(const Learning& learning);
[[nodiscard]] std::string text_of(const Passage& passage);

// What an entry is called in lists.
[[nodiscard]] std::string label_of(const Rule& rule);
[[nodiscard]] std::string label_of(const Query& query);
[[nodiscard]] std::string label_of(const Learning& learning);
[[nodiscard]] std::string label_of(const Passage& passage);

}  // namespace sqlore
