#pragma once

#include <cstddef>
#include <string>

#include "base/result.hpp"
#include "database/rows.hpp"

namespace sqlore {

// How much of a result a model is shown.
struct ViewLimits {
  std::size_t rows = 50;
  std::size_t characters = 8000;
  std::size_t tokens = 8000;
  bool with_values = true;  // false: only the columns and the count
};

// JSON with `columns`, `rows`, `row_count` (shown), `total_rows` (fetched) and `truncated`. Cut at
// whole rows, and then with a `note` that says so.
[[nodiscard]] std::string view_of(const Rows& rows, const ViewLimits& limits);

// An error that arose while rows were read, as a model may be told it.
[[nodiscard]] Error view_of(Error error, const ViewLimits& limits);

}  // namespace sqlore
