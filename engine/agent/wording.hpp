#pragma once

#include <string_view>

// What the wording of a question says about whether a stored query can answer it.
namespace sqlore {

// Whether it points back at something said before: "and in March?", "sort them by name".
[[nodiscard]] bool points_back(std::string_view question);

// Whether it asks something new, as opposed to answering a question back.
[[nodiscard]] bool is_a_question(std::string_view text);

// Whether `sql` uses a value that comes from the earlier turn and not from `question`.
[[nodiscard]] bool borrows_a_value(std::string_view question, std::string_view sql,
                                   std::string_view earlier_question, std::string_view earlier_sql);

// Whether the question moves with the calendar ("last month") while its SQL does not.
[[nodiscard]] bool has_frozen_date(std::string_view question, std::string_view sql);

}  // namespace sqlore
