#pragma once

#include <stdexcept>
#include <utility>

#include "base/result.hpp"

namespace sqlore::testing {

// The value, or a failed test that shows the error.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().describe());
  return *std::move(result);
}

// The error, or a failed test.
template <typename T>
Error error_of(const Result<T>& result) {
  if (result) throw std::runtime_error("expected an error");
  return result.error();
}

}  // namespace sqlore::testing
