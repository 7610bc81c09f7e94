#include "context/context.hpp"

#include <algorithm>

namespace sqlore {

void Context::leave_out(std::string_view layer, std::string_view why, std::string_view name) {
  constexpr std::size_t names_listed = 10;
  auto group = std::ranges::find_if(
      left_out, [&](const LeftOut& other) { return other.layer == layer && other.why == why; });
  if (group == left_out.end()) {
    group = left_out.insert(group, {std::string(layer), std::string(why)});
  }
  if (++group->count <= names_listed) group->names.emplace_back(name);
}

}  // namespace sqlore
