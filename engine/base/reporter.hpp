#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace sqlore {

// Where long work says how far it is, and what went wrong without stopping it.
struct Reporter {
  std::function<void(std::string_view message)> warn = [](std::string_view) {};

  // The last call of a task has done == total.
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> progress =
      [](std::string_view, std::size_t, std::size_t) {};
};

}  // namespace sqlore
