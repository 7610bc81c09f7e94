#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sqlore {

// The file's bytes. Fails with Code::too_large past `max_bytes`, else with Code::file.
[[nodiscard]] Result<std::string> read_file(const std::filesystem::path& path,
                                            std::size_t max_bytes);

// As read_file for a file that people edit: it must be UTF-8, a byte-order mark is dropped, and
// CRLF becomes LF.
[[nodiscard]] Result<std::string> read_text_file(const std::filesystem::path& path,
                                                 std::size_t max_bytes);

// Readers, and the disk after a crash, see the old content or the new, never a part. Makes the
// missing folders.
Status write_file(const std::filesystem::path& path, std::string_view content);

// Makes a folder that only its owner can enter and that git ignores.
Status make_private_folder(const std::filesystem::path& path);

}  // namespace sqlore
