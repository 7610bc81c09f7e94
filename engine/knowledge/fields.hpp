#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "knowledge/document.hpp"

// Reads a Document as people write it. A key matches in any letter case and with any separator
// (table_name, tableName, "Table Name"), and text and lists stand in for one another.
namespace sqlore {

// The spellings of one field, the preferred one first.
using Keys = std::initializer_list<std::string_view>;

// The values under any of `keys` that are not null, in the order of `keys`.
[[nodiscard]] std::vector<const Json*> values_of(const Json& object, Keys keys);

// Whether `value` is an object that has keys, and none but these.
[[nodiscard]] bool has_only(const Json& value, Keys keys);

// Trimmed. A list gives a line an item, and an object a line "key: value" a member.
[[nodiscard]] std::string as_text(const Json& value);

// The first value that is not blank.
[[nodiscard]] std::string text_of(const Json& object, Keys keys);

// The items under all of `keys`.
[[nodiscard]] std::vector<std::string> list_of(const Json& object, Keys keys);

// The first list that is not empty, with "a, b" read as two names.
[[nodiscard]] std::vector<std::string> names_of(const Json& object, Keys keys);
[[nodiscard]] std::vector<std::string> as_names(const Json& value);

// One of a collection of entries, which may be an array or an object.
struct Item {
  const Json& value;
  std::string label;   // its key, else its position from 0
  bool keyed = false;  // `label` is a key
};
using Visit = std::function<void(const Item&)>;

// Visits the items that are not null, in nested arrays too. A string, or an object that `is_entry`,
// is a collection of one.
void for_each_item(const Json& collection, const std::function<bool(const Json&)>& is_entry,
                   const Visit& visit);

// A document that is being read into the entries of a file.
struct Reading {
  const Document& document;
  KnowledgeFile& file;
  std::vector<const Json*> nodes;  // where each query or learning of `file` came from

  [[nodiscard]] Source source_of(const Json& node) const;
  void report(const Json& node, std::string message) const;

  // Reports that `node` is skipped for want of `what`, and which keys it has instead.
  void report_missing(const Json& node, std::string_view what) const;

  // False, with a report, if a later release wrote `object`.
  [[nodiscard]] bool understands(const Json& object) const;

  // Visits the entries of a root that is one entry, an object that holds them under `wrappers`, or
  // an array of either. Inside a wrapper, an object with text under one of `marks` is one entry.
  void for_each_entry(Keys wrappers, Keys marks, const Visit& visit) const;

  bool versioned = false;  // the engine writes this kind of file, so "version" is the format's
};

// Of the files that the engine writes.
constexpr int format_version = 1;

}  // namespace sqlore
