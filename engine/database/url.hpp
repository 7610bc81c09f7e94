#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.hpp"

namespace sqlore {

// The file that a connection's URL names. An error never repeats the URL, which may hold a
// password.
[[nodiscard]] Result<std::filesystem::path> sqlite_path(std::string_view url);

}  // namespace sqlore
