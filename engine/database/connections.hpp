#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "database/database.hpp"

namespace sqlore {

// The configured databases, in the order of the configuration.
class Connections {
 public:
  Connections(std::span<const ConnectionSettings> settings, const QueryLimits& limits);

  [[nodiscard]] const std::vector<Database*>& all() const { return all_; }

  // Null if there is none.
  [[nodiscard]] Database* find(std::string_view name) const;

  // The one so named, or all of them for an empty name. Fails rather than give none.
  [[nodiscard]] Result<std::vector<Database*>> select(std::string_view name) const;

  // As select, where that gives just one.
  [[nodiscard]] Result<Database*> one(std::string_view name) const;

  // As one, but among several an empty name means the only one that has the query's tables.
  [[nodiscard]] Result<Database*> for_query(std::string_view name, std::string_view sql) const;

  // Differs whenever the access rules of any connection do.
  [[nodiscard]] std::string rules_hash() const;

 private:
  std::vector<std::unique_ptr<Database>> owned_;
  std::vector<Database*> all_;
};

}  // namespace sqlore
