#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "database/catalog.hpp"
#include "database/settings.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

// Tells knowledge that touches a denied table or a hidden column from knowledge that may be shown.
class Visibility {
 public:
  // `catalog` is null for a connection that is down, whose rules still count.
  void add(const ConnectionSettings& connection, const Catalog* catalog);

  // `connection` is empty for text that may be about any. `tables` are those that the text is
  // known to be about.
  [[nodiscard]] bool allows(std::string_view text, std::string_view connection = {},
                            std::span<const std::string> tables = {}) const;

  [[nodiscard]] bool allows(const Rule& rule) const;
  [[nodiscard]] bool allows(const Query& query) const;
  [[nodiscard]] bool allows(const Learning& learning) const;
  [[nodiscard]] bool allows(const Passage& passage) const;

 private:
  // A restricted name that is also a visible one, such as `email` hidden in one table of two, is
  // no secret: it counts only in knowledge about the restricted table.
  struct Secret {
    std::string connection;
    std::string table;
    bool is_table = false;
    bool is_also_visible = false;
  };

  std::unordered_multimap<std::string, Secret> secrets_;  // by folded name
  std::vector<std::string> phrases_;                      // the names that are not one plain word
  std::unordered_set<std::string> connections_;
};

}  // namespace sqlore
