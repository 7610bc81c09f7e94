#pragma once

#include <chrono>

namespace sqlore {

using Milliseconds = std::chrono::duration<double, std::milli>;

// The result of `work`, whose duration is added to `total`.
template <typename Work>
auto timed(Milliseconds& total, Work work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  total += std::chrono::steady_clock::now() - start;
  return result;
}

}  // namespace sqlore
