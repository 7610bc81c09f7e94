#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sqlore::testing {

// A temporary folder, removed with its content at the end of the test.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // These return the file's full path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;
  std::filesystem::path run_sql(std::string_view database, const std::string& script) const;

  [[nodiscard]] std::string read(std::string_view name) const;

  // The files below `folder`, relative to the scratch folder and sorted.
  [[nodiscard]] std::vector<std::string> files(std::string_view folder) const;

 private:
  std::filesystem::path path_;
};

}  // namespace sqlore::testing
