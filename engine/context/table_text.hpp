#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "context/retrieval.hpp"

namespace sqlore {

struct TableStyle {
  bool with_connection = false;
  bool with_values = false;       // small enumerations, and an example of a date or a code
  bool with_constraints = false;  // NOT NULL and defaults
  std::size_t max_tokens = std::numeric_limits<std::size_t>::max();
};

struct TableText {
  std::string text;  // ends with a line break
  std::size_t tokens = 0;
  std::size_t columns_left_out = 0;
  std::size_t notes_left_out = 0;
};

// One of the tables of `found`, as a model reads it. If it is too long it keeps its primary key and
// those that join the likely tables, then the columns that match the question, its notes and the
// other columns, and says how many are missing.
[[nodiscard]] TableText text_of(const RankedTable& ranked, const Retrieved& found,
                                const TableStyle& style);

}  // namespace sqlore
