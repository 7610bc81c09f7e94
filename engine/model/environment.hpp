#pragma once

#include <cstdlib>
#include <string>

#include "base/text.hpp"

namespace sqlore::model {

// Trimmed; empty if it is not set.
inline std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::string() : std::string(trim(value));
}

}  // namespace sqlore::model
