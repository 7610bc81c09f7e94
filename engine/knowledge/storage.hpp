#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "knowledge/entries.hpp"
#include "knowledge/file.hpp"

// The steps of a save that touch one file. Paths are relative to `root`.
namespace sqlore {

// "learned/top-customers-3f2a9c01b7de.json": a few ASCII words of `label`, and a hash of the rest.
// Attempts after the first add "-2" and so on, for when a person has put that name to other use.
[[nodiscard]] std::string path_for(std::string_view subfolder, std::string_view label,
                                   std::string_view connection, std::string_view identity,
                                   int attempt);

// Whether anything has that name, be it a broken link.
[[nodiscard]] bool is_taken(const std::filesystem::path& root, const std::string& path);

// What the file holds now: nothing if it is missing or cannot be read.
[[nodiscard]] KnowledgeFile load_file(const std::filesystem::path& root, const std::string& path);

// Keeps the file's permissions, line ends and byte-order mark, and writes through a link. Deletes a
// file that holds nothing else.
Status remove_entries(const std::filesystem::path& root, const std::string& path,
                      const Unwanted& unwanted);

}  // namespace sqlore
