#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "context/context.hpp"
#include "context/retrieval.hpp"
#include "context/table_text.hpp"

namespace sqlore {

struct TableLayerOptions {
  std::size_t max_tables = 0;
  std::size_t affordable_tables = 0;  // fewer, if the gotchas of the others do not fit
  std::size_t tokens = 0;
  TableStyle style;
};

// Each of these lists its tables in `context` and returns their text.

// Every table uncut, in the order of the schema. Nothing if that does not fit.
[[nodiscard]] std::optional<std::string> add_whole_schema(const Retrieved& found,
                                                          const TableLayerOptions& options,
                                                          Context& context);

// The best tables. The widest are cut first, so that more of them fit.
[[nodiscard]] std::string add_relevant_tables(const Retrieved& found,
                                              const TableLayerOptions& options, Context& context);

// The names of the tables that `context` lacks, best first, each with the tables it refers to.
[[nodiscard]] std::string catalog_map(const Retrieved& found, const TableLayerOptions& options,
                                      const Context& context);

}  // namespace sqlore
