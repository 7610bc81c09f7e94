#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/dialect.hpp"

namespace sqlore {

struct Token {
  enum class Kind {
    word,  // a keyword or a bare name
    quoted_name,
    string,
    blob,
    number,
    parameter,
    symbol,
    comment,
    broken,  // an unclosed quote, or a number that runs into letters
    none,    // before the first token or after the last
  };

  Kind kind = Kind::none;
  std::string_view text;
  std::size_t offset = 0;

  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
  [[nodiscard]] bool exists() const { return kind != Kind::none; }

  // Whether it is this symbol or this bare word, in any case.
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> words) const;

  // A bare word that can never be a name.
  [[nodiscard]] bool is_reserved() const;
  // A quoted name, or a bare word that is not reserved.
  [[nodiscard]] bool is_name() const;
  [[nodiscard]] bool is_literal() const;
  [[nodiscard]] bool is_double_quoted() const;

  // The text without its quotes.
  [[nodiscard]] std::string value() const;
  // The value in lower case, as names are compared.
  [[nodiscard]] std::string key() const;
};

// A text split where the database would split it. Any text is accepted; it must outlive this.
class Tokens {
 public:
  Tokens(std::string_view sql, const Dialect& dialect);

  [[nodiscard]] const Dialect& dialect() const { return *dialect_; }
  [[nodiscard]] std::string_view sql() const { return sql_; }

  // Comments are not among these. Any index is safe, 0 - 1 included: it gives Kind::none.
  [[nodiscard]] const Token& operator[](std::size_t index) const;
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] auto begin() const { return tokens_.begin(); }
  [[nodiscard]] auto end() const { return tokens_.end(); }

  [[nodiscard]] std::span<const Token> comments() const { return comments_; }

  // The index of the ")" for the "(" at `open`; size() if it is never closed.
  [[nodiscard]] std::size_t closing(std::size_t open) const { return closing_[open]; }
  // The index after the token at `index`, or after the whole group if it is a "(".
  [[nodiscard]] std::size_t skip(std::size_t index) const;
  // How deep parentheses nest.
  [[nodiscard]] std::size_t depth() const { return depth_; }

  // The text from token `first` to token `last`, both included.
  [[nodiscard]] std::string_view text(std::size_t first, std::size_t last) const;

 private:
  std::string_view sql_;
  const Dialect* dialect_;
  std::vector<Token> tokens_;
  std::vector<Token> comments_;
  std::vector<std::size_t> closing_;
  std::size_t depth_ = 0;
};

// Puts `text` in place of the tokens from `first` to `last`, both included.
struct Edit {
  std::size_t first;
  std::size_t last;
  std::string text;
};

// The whole text with the edits, which must not overlap, made.
[[nodiscard]] std::string edited(const Tokens& tokens, std::vector<Edit> edits);

// `text` between two of `mark`, with each one inside it doubled.
[[nodiscard]] std::string enclose(std::string_view text, char mark);

// Whether the byte can be part of a bare word.
[[nodiscard]] bool is_word_byte(char c);

}  // namespace sqlore
