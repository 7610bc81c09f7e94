#pragma once

#include <string_view>
#include <vector>

#include "database/policy.hpp"

namespace sqlore {

// Turns a database's complaint about one query into an error that its author can act on. It
// suggests only what the catalog shows.
class Diagnosis {
 public:
  Diagnosis(const Tokens& tokens, const Outline& outline, const Policy& policy,
            const Catalog& catalog);

  [[nodiscard]] Error explain(const Fault& fault) const;

  // Whether a quoted word that resolves to nothing is still too like a column of the query's
  // tables to be taken for a string.
  [[nodiscard]] bool resembles_column(std::string_view word) const;

 private:
  struct Source {
    std::string label;
    const Table* table;
  };

  [[nodiscard]] bool is_hidden(std::string_view qualifier, std::string_view column) const;
  [[nodiscard]] std::vector<std::string> qualified_forms(std::string_view column) const;
  [[nodiscard]] Error unknown_table(Error error, std::string_view name) const;
  [[nodiscard]] Error unknown_column(Error error, std::string_view name) const;
  [[nodiscard]] std::vector<std::string> near_columns(std::string_view qualifier,
                                                      std::string_view column) const;

  const Tokens& tokens_;
  const Outline& outline_;
  const Policy& policy_;
  const Catalog& catalog_;
  std::vector<Source> sources_;  // the catalog's tables that the query names, once for each label
};

}  // namespace sqlore
