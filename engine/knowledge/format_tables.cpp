#include <algorithm>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "knowledge/formats.hpp"

namespace sqlore {
namespace {

ColumnNote column_from(std::string name, const Json& details) {
  if (!details.is_object()) return {.name = std::move(name), .description = as_text(details)};
  return {std::move(name), text_of(details, {"type", "data_type"}),
          text_of(details, {"description", "comment"})};
}

// A column that is described under both keys keeps both descriptions.
class Columns {
 public:
  explicit Columns(std::vector<ColumnNote>& notes) : notes_(notes) {}

  void add(ColumnNote column) {
    const auto [position, is_new] = positions_.emplace(column.name, notes_.size());
    if (is_new) return notes_.push_back(std::move(column));
    ColumnNote& known = notes_[position->second];
    if (known.type.empty()) known.type = column.type;
    if (column.description.empty() || column.description == known.description) return;
    known.description += (known.description.empty() ? "" : "\n") + column.description;
  }

 private:
  std::vector<ColumnNote>& notes_;
  std::unordered_map<std::string, std::size_t> positions_;
};

void read_column(const Item& item, Columns& columns, const Reading& reading) {
  const Json& value = item.value;
  if (item.keyed) return columns.add(column_from(std::string(trim(item.label)), value));
  if (value.is_string()) return columns.add({.name = as_text(value)});
  const std::string name = text_of(value, {"name", "column_name", "column"});
  if (!name.empty()) return columns.add(column_from(name, value));
  reading.report_missing(value, "a column's \"name\"");
}

// YAML's `- id: The key`. Only the company it keeps tells `- name: Full name` from a bare name.
bool is_list_of_pairs(const Json& value) {
  const auto is_pair = [](const Json& item) { return item.is_object() && item.size() == 1; };
  const auto is_field = [](const Json& item) {
    return has_only(item, {"name", "column_name", "column", "type", "description"});
  };
  return value.is_array() && std::all_of(value.begin(), value.end(), is_pair) &&
         !std::all_of(value.begin(), value.end(), is_field);
}

std::vector<ColumnNote> columns_of(const Json& table, const Reading& reading) {
  std::vector<ColumnNote> notes;
  Columns columns(notes);
  const auto read = [&](const Json& collection) {
    for_each_item(
        collection, [](const Json&) { return false; },
        [&](const Item& item) { read_column(item, columns, reading); });
  };
  for (const Json* value : values_of(table, {"columns", "table_columns"})) {
    if (value->is_string()) {
      for (std::string& name : as_names(*value)) columns.add({.name = std::move(name)});
    } else if (is_list_of_pairs(*value)) {
      for (const Json& pair : *value) read(pair);
    } else {
      read(*value);
    }
  }
  return notes;
}

}  // namespace

void read_tables(Reading& reading) {
  reading.for_each_entry({"tables"}, {"table", "table_name"}, [&](const Item& item) {
    const Json& entry = item.value;
    TableNote note{.source = reading.source_of(entry),
                   .connection = text_of(entry, {"connection"}),
                   .table = text_of(entry, {"table", "table_name"})};
    if (note.table.empty() && item.keyed) note.table = trim(item.label);
    if (note.table.empty()) return reading.report_missing(entry, R"("table" or "table_name")");
    if (note.connection == "default") note.connection.clear();
    note.description =
        entry.is_object() ? text_of(entry, {"description", "table_description"}) : as_text(entry);
    note.columns = columns_of(entry, reading);
    note.relationships = list_of(entry, {"relationships"});
    note.use_cases = list_of(entry, {"use_cases"});
    note.notes = list_of(entry, {"data_quality_notes", "notes"});
    reading.file.tables.push_back(std::move(note));
  });
}

}  // namespace sqlore
