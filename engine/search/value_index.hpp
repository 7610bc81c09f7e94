#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sqlore {

// A stored value that some words of a question may mean.
struct ValueMatch {
  std::size_t column = 0;  // as given to ValueIndex::add
  std::string value;
  std::string words;            // of the question
  float score = 0;              // 1 for the whole value; less for a part of it, or with a typo
  bool is_only_a_value = true;  // false if its word is also a name in the schema, or the like
};

// The words of a value or a question, as values are compared: "McDonald's" and "MCDONALDS" agree.
[[nodiscard]] std::vector<std::string> value_words(std::string_view text);

// Finds stored values in a question, whatever their case and accents, from a part of their words
// or with a small typo. Const members are safe from several threads at once.
class ValueIndex {
 public:
  // `values` must outlive the index.
  void add(std::size_t column, std::span<const std::string> values);

  struct Filters {
    std::function<bool(std::size_t column)> wants_column;
    // Whether a term is the name of something. It is then not a part of a value, nor a typo of one.
    std::function<bool(const std::string& term)> is_schema_word;
  };

  // Best first. Words that are a whole value are not also taken for a part of another.
  [[nodiscard]] std::vector<ValueMatch> find(std::string_view question,
                                             const Filters& filters) const;

 private:
  using WordId = std::uint32_t;
  using ValueId = std::uint32_t;

  struct Value {
    const std::string* text = nullptr;
    std::uint32_t column = 0;
    std::uint32_t first_word = 0;  // in words_of_values_
    std::uint32_t word_count = 0;
  };
  struct Spelling {
    std::uint32_t letters = 0;  // a bit for each that occurs
    WordId word = 0;
    std::string text;  // before stemming
  };
  class Search;

  void add_spelling(std::size_t column, const std::string& text,
                    std::span<const std::string> words);
  [[nodiscard]] std::span<const WordId> words_of(const Value& value) const;
  [[nodiscard]] std::vector<WordId> near_spellings(const std::string& word) const;

  std::unordered_map<std::string, WordId> ids_;
  std::vector<std::vector<ValueId>> holders_;  // of each word
  std::vector<Value> values_;
  std::vector<WordId> words_of_values_;
  std::unordered_map<std::size_t, std::vector<Spelling>> spellings_;  // by length
};

}  // namespace sqlore
