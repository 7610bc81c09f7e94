#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "base/result.hpp"
#include "knowledge/entries.hpp"

namespace sqlore {

enum class Syntax { json, yaml };

// Where a value stands in its text.
struct Place {
  int line = 0;          // from 1; for a member of an object, the line of its key
  std::size_t end = 0;   // JSON only: the offset just past a member or an item
  std::size_t open = 0;  // JSON only: the offset just past the opening bracket
};

// JSON or YAML as one ordered tree. Every scalar but null is a string that keeps its spelling:
// `no`, `true`, `007`, `1.10`. YAML aliases and `<<` are expanded. Several YAML documents become
// an array of them, and a blank text is null.
struct Document {
  std::shared_ptr<const Json> tree;
  std::unordered_map<const Json*, Place> places;

  [[nodiscard]] const Json& root() const { return *tree; }

  // `node` is a reference into root(). A copy of one gives 0.
  [[nodiscard]] int line_of(const Json& node) const;
};

// These fail with Code::invalid_argument and a message such as "line 3: ...". A repeated key,
// nesting deeper than 100 levels and aliases that blow the text up are errors too.
[[nodiscard]] Result<Document> parse_yaml(std::string_view text);
[[nodiscard]] Result<Document> parse_json_document(std::string_view text);

// For readers that go on after a fault. The problems name no file.
struct ParsedDocument {
  Document document;  // holds both values of a repeated key; its root is null if the text is broken
  std::vector<Problem> problems;
};
[[nodiscard]] ParsedDocument parse_document(std::string_view text, Syntax syntax);

}  // namespace sqlore
