#pragma once

#include <string_view>

// What the wording of a question says about whether a stored query can answer it.
namespace sqlore {

// Whether it points back at something said before: "and in March?", "sort them by name".
[[nodiscard]] bool points_back(std::string_view question);

// Whether `sql` uses a value that `earlier_question` gave and `question` does not.
[[nodiscard]] bool borrows_a_value(std::string_view question, std::string_view earlier_question,
                                   std::string_view sql);

// Whether the question moves with the calendar ("last month") while its SQL does not.
[[nodiscard]] bool has_frozen_date(std::string_view question, std::string_view sql);

}  // namespace sqlore
