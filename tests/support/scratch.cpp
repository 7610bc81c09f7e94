#include "support/scratch.hpp"

#include <algorithm>
#include <fstream>

#include <SQLiteCpp/Database.h>

#include "base/files.hpp"
#include "base/hash.hpp"

namespace sqlore::testing {

namespace fs = std::filesystem;

Scratch::Scratch() : path_(fs::temp_directory_path() / ("sqlore-test-" + random_id())) {
  fs::create_directories(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(std::string_view name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

fs::path Scratch::run_sql(std::string_view database, const std::string& script) const {
  fs::path file = path_ / database;
  SQLite::Database connection(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  connection.exec("PRAGMA synchronous = OFF");
  connection.exec(script);
  return file;
}

std::string Scratch::read(std::string_view name) const {
  return *read_file(path_ / name, 1U << 30U);
}

std::vector<std::string> Scratch::files(std::string_view folder) const {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : fs::recursive_directory_iterator(path_ / folder, missing)) {
    if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(path_).string());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace sqlore::testing
