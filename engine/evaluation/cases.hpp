#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace sqlore {

// One question of a question set, and what is known of its answer. Only `question` is never empty.
struct Case {
  std::string id;
  std::string question;
  std::string connection;
  std::string sql;                  // the gold query
  std::vector<std::string> tables;  // as stated, or else those of the gold query
  std::string sql_template;         // shared by cases whose SQL differs only in its values
  std::string split;                // "train", "test" ...
  std::string evidence;             // the business knowledge that it needs
  std::string distractors;          // knowledge of the same kind that it does not need
};

// From JSON Lines, or from a list in JSON or YAML. An error names the file and line.
[[nodiscard]] Result<std::vector<Case>> read_cases(const std::filesystem::path& file);

}  // namespace sqlore
