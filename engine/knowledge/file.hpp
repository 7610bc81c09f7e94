#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "knowledge/entries.hpp"

// One file of a knowledge folder. `path` is relative to the folder: its subfolder and extension
// decide how the file is read.
namespace sqlore {

constexpr std::string_view subfolders[] = {"tables",  "business",  "queries",
                                           "learned", "learnings", "docs"};

// Never fails: what is wrong becomes the file's problems.
[[nodiscard]] KnowledgeFile parse_file(std::string path, std::string_view text);

// The file's text, or the problem that keeps it from being read.
struct FileText {
  std::string text;
  std::optional<Problem> problem;
};
[[nodiscard]] FileText read_text(const std::filesystem::path& root, const std::string& path);

// Chooses entries to remove.
struct Unwanted {
  std::function<bool(const Query&)> query;
  std::function<bool(const Learning&)> learning;
};

// `text` without those entries and otherwise unchanged, except that YAML which cannot be cut
// between lines is written anew below its comments. Blank if nothing else was in it.
[[nodiscard]] std::string without_entries(const std::string& path, std::string_view text,
                                          const Unwanted& unwanted);

}  // namespace sqlore
