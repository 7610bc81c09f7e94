#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "context/schema.hpp"
#include "context/schema_words.hpp"
#include "search/value_index.hpp"
#include "search/value_store.hpp"

namespace sqlore {

struct FoundValue {
  const KnownTable* table = nullptr;
  std::string column;
  ValueMatch match;
};

// The values of every table of a schema, as they were last read. It never changes.
class StoredValues {
 public:
  // `stores` is keyed by connection.
  StoredValues(std::shared_ptr<const Schema> schema,
               const std::map<std::string, ValueStore>& stores);

  // Null if there are none.
  [[nodiscard]] const TableValues* of(const KnownTable& table) const;

  // Best first. `connection` is empty for any.
  [[nodiscard]] std::vector<FoundValue> find(std::string_view question, std::string_view connection,
                                             const SchemaWords& words) const;

  // One clue for each phrase of the question that matched.
  [[nodiscard]] std::vector<Clue> clues_from(const std::vector<FoundValue>& found) const;

 private:
  struct IndexedColumn {
    const KnownTable* table;
    const std::string* name;
  };

  std::shared_ptr<const Schema> schema_;
  std::vector<std::shared_ptr<const TableValues>> by_table_;
  std::vector<IndexedColumn> columns_;
  ValueIndex index_;
};

}  // namespace sqlore
