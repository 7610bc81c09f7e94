#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlore {

// How many tokens a chat model will count in `text`, erring on the high side. Each model has its
// own tokenizer, so one estimate serves all.
[[nodiscard]] std::size_t estimate_tokens(std::string_view text);

// `text` if it fits, else its beginning and a line that says it was cut.
[[nodiscard]] std::string cut_to_tokens(std::string_view text, std::size_t tokens);

}  // namespace sqlore
