#pragma once

#include <span>

#include "context/schema.hpp"

namespace sqlore {

// Fills in the joins of the tables of one connection, which start at `first` in their schema:
// declared foreign keys, "col -> table.col" in relationship notes, and keys that names make plain.
void find_joins(std::span<KnownTable> tables, std::size_t first);

}  // namespace sqlore
