#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "search/value_index.hpp"

namespace sqlore {

// Takes the values out of questions, so that "orders from Lima" and "orders from Oslo" are the
// same. It learns what is a value from stored queries, and so works on an empty database too.
class ValueMask {
 public:
  // Learns, or unlearns, the strings of `sql` that `question` states.
  void add(std::string_view question, std::string_view sql);
  void remove(std::string_view question, std::string_view sql);

  // The question's words, with "x" for each known value, each name of several capitalised words and
  // each whole value among `matches`, and "0" for each number.
  [[nodiscard]] std::vector<std::string> mask(std::string_view question,
                                              std::span<const ValueMatch> matches = {}) const;

 private:
  std::unordered_map<std::string, std::size_t> uses_;  // of each phrase
};

// What masked questions are compared by: every word, since "how many" and "which" make different
// queries, and every pair of neighbours, since order does too.
[[nodiscard]] std::vector<std::string> pattern_terms(std::span<const std::string> masked);

}  // namespace sqlore
