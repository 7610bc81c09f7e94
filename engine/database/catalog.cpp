#include "database/catalog.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sqlore {

const Column* Table::find(std::string_view column) const {
  const auto found = std::ranges::find_if(
      columns, [column](const Column& each) { return equals_ignoring_case(each.name, column); });
  return found == columns.end() ? nullptr : &*found;
}

const Table* Catalog::find(std::string_view table) const {
  const auto found = std::ranges::lower_bound(
      tables, lower_ascii(table), {}, [](const Table& each) { return lower_ascii(each.name); });
  return found != tables.end() && equals_ignoring_case(found->name, table) ? &*found : nullptr;
}

}  // namespace sqlore
