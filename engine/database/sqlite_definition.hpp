#pragma once

#include "database/driver.hpp"
#include "sql/tokens.hpp"

// What SQLite keeps only in the text of a CREATE statement. Each function expects the relation's
// columns to have been read.
namespace sqlore {

// Comments, and what generated columns are computed from.
void read_table_definition(const Tokens& create, Relation& table);

// The query and the comments before it.
void read_view_definition(const Tokens& create, Relation& view);

// The tables and columns that its arguments make it show.
void read_virtual_table_definition(const Tokens& create, Relation& table);

}  // namespace sqlore
