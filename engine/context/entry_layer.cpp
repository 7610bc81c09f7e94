#include "context/entry_layer.hpp"

#include <fmt/format.h>

namespace sqlore {

std::string explain(const Match& match, std::string_view more) {
  std::string why = fmt::format("keywords {:.2f}", match.keywords);
  if (match.meaning != 0) why = fmt::format("meaning {:.2f}, {}", match.meaning, why);
  return more.empty() ? why : fmt::format("{}; {}", why, more);
}

}  // namespace sqlore
