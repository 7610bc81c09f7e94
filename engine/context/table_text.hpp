#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>

#include "context/schema.hpp"

namespace sqlore {

struct TableStyle {
  bool with_connection = false;
  bool with_constraints = false;  // NOT NULL and defaults
  std::size_t max_tokens = std::numeric_limits<std::size_t>::max();
  std::span<const std::string> terms;  // of the question: they choose what survives a cut
};

struct TableText {
  std::string text;  // ends with a line break
  std::size_t tokens = 0;
  std::size_t columns_left_out = 0;
  std::size_t notes_left_out = 0;
};

// A table as a model reads it. One that is too long keeps its keys first, then the columns that
// match the question, its notes and the other columns, and says how many are missing.
[[nodiscard]] TableText text_of(const KnownTable& table, const TableStyle& style);

}  // namespace sqlore
