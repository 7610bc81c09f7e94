#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace sqlore {

// Every name may be a pattern with * and ?. Denying beats allowing.
struct AccessRules {
  std::vector<std::string> allowed_tables;  // empty: all
  std::vector<std::string> denied_tables;
  std::vector<std::string> trusted_views;  // may read what is denied or hidden
  std::map<std::string, std::vector<std::string>> hidden_columns;

  [[nodiscard]] bool restricts() const {
    return !allowed_tables.empty() || !denied_tables.empty() || !hidden_columns.empty();
  }
};

struct ConnectionSettings {
  std::string name = "default";
  std::string url;  // a file path, or sqlite:PATH
  std::string description;
  AccessRules rules;
};

struct QueryLimits {
  std::size_t max_rows = 1000;
  std::chrono::milliseconds timeout{30'000};
  std::size_t max_cell_bytes = std::size_t{16} << 20U;
  std::size_t max_result_bytes = std::size_t{256} << 20U;
};

}  // namespace sqlore
