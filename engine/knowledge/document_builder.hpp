#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "knowledge/document.hpp"

namespace sqlore {

// Makes a Document from the events of a JSON or YAML parser. Its methods throw a Problem at a
// fault that ends the parse, which parse_document catches.
class DocumentBuilder {
 public:
  enum class Kind { null, scalar, array, object };
  struct Node;
  // Shared, so that an alias costs nothing until its size has been checked.
  using NodePtr = std::shared_ptr<const Node>;
  struct Child {
    std::string key;
    Place place;
    NodePtr node;
  };
  struct Node {
    Kind kind = Kind::null;
    std::string text;
    std::vector<Child> children;
    std::size_t size = 1;  // in values and bytes of text, with aliases expanded
    std::size_t depth = 0;
  };

  DocumentBuilder(std::size_t text_size, Syntax syntax);

  // In an object, what is added is a key and its value in turn.
  void add(NodePtr node, Place place);
  NodePtr add_scalar(std::optional<std::string> text, Place place);
  void open(Kind kind, Place place);
  NodePtr close(std::size_t end);

  [[nodiscard]] ParsedDocument finish() &&;

 private:
  struct Frame {
    Node node;
    Place place;
    std::optional<Child> awaiting_value;
  };

  void report_repeated_keys(const Node& object);

  std::size_t max_size_;
  Syntax syntax_;
  std::vector<Frame> frames_;  // the first collects the top-level values
  std::vector<Problem> problems_;
};

void parse_json_into(std::string_view text, DocumentBuilder& builder);
void parse_yaml_into(std::string_view text, DocumentBuilder& builder);

}  // namespace sqlore
