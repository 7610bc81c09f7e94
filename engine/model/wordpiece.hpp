#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sqlore::model {

// BERT's tokenizer. It drops case and accents unless the vocabulary has capitals.
class WordPiece {
 public:
  // One token a line, as in vocab.txt.
  explicit WordPiece(std::string vocabulary);
  WordPiece(const WordPiece&) = delete;
  WordPiece& operator=(const WordPiece&) = delete;

  // Whether the vocabulary has [CLS], [SEP] and [UNK], without which encode must not be called.
  [[nodiscard]] bool usable() const;

  // From [CLS] to [SEP], and at most `max_tokens` with those two.
  [[nodiscard]] std::vector<std::int64_t> encode(std::string_view text,
                                                 std::size_t max_tokens) const;

 private:
  void add_word(std::u32string_view word, std::vector<std::int64_t>& ids) const;

  std::string vocabulary_;
  std::unordered_map<std::string_view, std::int64_t> ids_;  // views into vocabulary_
};

}  // namespace sqlore::model
