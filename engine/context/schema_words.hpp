#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "context/schema.hpp"

namespace sqlore {

// The tables that one word, pair of words or value of a question points to.
struct Clue {
  struct Hit {
    std::size_t table = 0;
    float strength = 0;   // 1 if the question has all the words of the name in which it stands
    bool is_own = false;  // it stands elsewhere than in a column that refers to another table
  };
  std::string text;
  std::vector<Hit> hits;  // one for each table, in the order of the schema
};

// The words of the names and descriptions of a schema.
class SchemaWords {
 public:
  SchemaWords() = default;
  explicit SchemaWords(const Schema& schema);

  // A clue for each different term, even if it points nowhere, unless it is then a number.
  [[nodiscard]] std::vector<Clue> words(std::span<const std::string> terms) const;

  // A clue for each two neighbouring terms that are neighbours in a name too.
  [[nodiscard]] std::vector<Clue> pairs(std::span<const std::string> terms) const;

  [[nodiscard]] bool is_in_a_name(const std::string& term) const;

 private:
  // One name or description.
  struct Label {
    std::uint32_t table = 0;
    std::uint8_t length = 0;  // how many terms it takes to match it fully
    bool is_own = true;
    bool is_name = true;
  };

  void add(std::string_view text, Label label);
  void add_parts(std::string_view name, Label label);

  std::vector<Label> labels_;
  std::unordered_map<std::string, std::vector<std::uint32_t>> labels_with_;
};

}  // namespace sqlore
