#pragma once

#include <memory>
#include <string_view>

#include "database/driver.hpp"

namespace sqlore {

// Opens the file read-only, on first use, and never creates it.
[[nodiscard]] std::unique_ptr<Driver> sqlite_driver(std::string_view path,
                                                    const QueryLimits& limits);

}  // namespace sqlore
