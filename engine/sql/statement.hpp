#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "sql/tokens.hpp"

// A query as one statement: whether it only reads, its placeholders and its paging.
namespace sqlore {

// Passes one query that only reads, with any comments and semicolons around it. Text that starts
// no known statement is Code::syntax, not a refusal.
Status require_single_read(const Tokens& tokens);

// From the first token to the last, without the semicolons around them.
[[nodiscard]] std::string_view statement_text(const Tokens& tokens);

// The statement, made to return at most `rows` rows unless it sets its own limit or can take none.
[[nodiscard]] std::string paged(const Tokens& tokens, std::size_t rows);

struct Placeholder {
  std::string name;  // without its sigil; "1", "2" ... for ?
  int position = 0;  // at which the database binds it, from 1
};

// For a query that the database accepts.
[[nodiscard]] std::vector<Placeholder> placeholders_in(const Tokens& tokens);

}  // namespace sqlore
