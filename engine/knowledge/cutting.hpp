#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knowledge/document.hpp"
#include "knowledge/formats.hpp"

// Takes entries out of a text that a person wrote, and leaves the rest as it was written.
namespace sqlore {

// `blocks` are in order, and take the line ends that follow them along.
[[nodiscard]] std::string without_blocks(std::string_view text,
                                         const std::vector<ByteRange>& blocks);

// `nodes` belong to `document`, which was parsed from `text`. Empty if they are all that it holds.
[[nodiscard]] std::string without_nodes(std::string_view text, Syntax syntax,
                                        const Document& document,
                                        const std::vector<const Json*>& nodes);

}  // namespace sqlore
