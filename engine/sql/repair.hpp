#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sql/tokens.hpp"

namespace sqlore {

struct Repaired {
  std::string sql;
  std::vector<std::string> notes;  // a sentence for each repair that the author should hear of
};

// Quotes the aliases that cannot stand as written (AS 'x', AS Total Sales, AS order), and their
// uses. A query that was valid keeps its meaning.
[[nodiscard]] Repaired repair_aliases(const Tokens& tokens);

// The indexes of the double-quoted words that make up the whole value side of a comparison. Only
// these may have been meant as strings.
[[nodiscard]] std::vector<std::size_t> quoted_values(const Tokens& tokens);

}  // namespace sqlore
