#pragma once

#include <string_view>

// What a model's prose is doing, when it is not simply answering.
namespace sqlore {

// Whether it asks the user what was meant. An offer of more, after an answer, does not; and with
// queries behind it, nor does a question that the reply goes on to answer.
[[nodiscard]] bool asks_back(std::string_view reply, bool tried_queries);

// Whether it says that the question cannot be answered.
[[nodiscard]] bool gives_up(std::string_view reply);

// Whether its last SQL block is put as something that the user might also run.
[[nodiscard]] bool only_suggests_sql(std::string_view reply);

}  // namespace sqlore
