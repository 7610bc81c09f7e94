#include "sql/repair.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "sql/outline.hpp"

namespace sqlore {
namespace {

using Kind = Token::Kind;

constexpr std::size_t max_alias_words = 8;

class AliasRepair {
 public:
  explicit AliasRepair(const Tokens& tokens) : tokens_(tokens) {}

  Repaired run() && {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i - 1].is("as") && tokens_[i].is_reserved()) reserved_.insert(tokens_[i].key());
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (is_reserved_qualifier(i)) qualifiers_.insert(tokens_[i].key());
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i) i = visit(i);
    return {edited(tokens_, std::move(edits_)), std::move(notes_)};
  }

 private:
  enum class Clause { other, results, ordering };
  struct Frame {
    Clause clause = Clause::other;
    bool counts = false;
  };

  // Returns the last token that it dealt with.
  std::size_t visit(std::size_t i) {
    const Token& token = tokens_[i];
    const Token& before = tokens_[i - 1];
    Frame& frame = frames_.back();
    if (before.is("as") && frame.clause == Clause::results) {
      if (const std::size_t words = alias_words(i, frame); words > 0) return define(i, words);
    }
    if (frame.clause == Clause::ordering && before.is_any({"by", ",", "having", "and", "or"})) {
      if (const std::size_t words = quote_use(i); words > 0) return i + words - 1;
    }
    if (is_reserved_qualifier(i) ||
        (before.is("as") && token.is_reserved() && qualifiers_.contains(token.key()))) {
      edits_.push_back({i, i, enclose(token.text, '"')});
    } else if (token.is("(")) {
      frames_.emplace_back();
    } else if (token.is(")") && frames_.size() > 1) {
      frames_.pop_back();
    } else if (token.is("select")) {
      frame = {.clause = Clause::results};
    } else if (token.is("count")) {
      frame.counts = true;
    } else if (token.is_any({"group", "order", "having"})) {
      frame.clause = Clause::ordering;
    } else if ((token.is("from") && !before.is("distinct")) || starts_later_clause(tokens_, i)) {
      frame.clause = Clause::other;
    }
    return i;
  }

  // The `order` of order.id, where the query has AS order.
  [[nodiscard]] bool is_reserved_qualifier(std::size_t i) const {
    return tokens_[i + 1].is(".") && tokens_[i].is_reserved() &&
           reserved_.contains(tokens_[i].key());
  }

  [[nodiscard]] bool ends_result(std::size_t i) const {
    if (!tokens_[i].exists() || tokens_[i].is_any({",", ")", ";", "from"})) return true;
    // The LIMIT of "AS Credit Limit, ..." starts no clause.
    return starts_later_clause(tokens_, i) && !tokens_[i + 1].is_any({",", "from"});
  }

  [[nodiscard]] bool is_plain(std::size_t i) const {
    const Token& token = tokens_[i];
    return token.kind == Kind::word || token.kind == Kind::number ||
           (token.kind == Kind::broken && is_word_byte(token.text.front()) &&
            token.text.find('\'') == std::string_view::npos);
  }

  // How many tokens from `first` make an alias that needs quotes; 0 if none do.
  [[nodiscard]] std::size_t alias_words(std::size_t first, const Frame& frame) const {
    if (ends_result(first + 1)) {
      const bool needs_quotes =
          tokens_[first].kind == Kind::string || (is_plain(first) && !tokens_[first].is_name());
      return needs_quotes ? 1 : 0;
    }
    std::size_t end = first;
    for (; end == first || !ends_result(end); ++end) {
      if (!is_plain(end) || end - first == max_alias_words || tokens_[end].is("as")) return 0;
      // A misspelt FROM or a line break points to another mistake, such as a lost comma.
      if (edit_distance(tokens_[end].key(), "from") <= 1) return 0;
      if (tokens_.text(first, end).find_first_of("\n/") != std::string_view::npos) return 0;
    }
    // "count(*) AS n orders" has lost its FROM, and would run and give 1.
    if (frame.counts && !tokens_[end].is_any({",", "from"})) return 0;
    return end - first;
  }

  [[nodiscard]] std::string key_of(std::size_t first, std::size_t words) const {
    return lower_ascii(one_line(tokens_.text(first, first + words - 1)));
  }

  std::size_t define(std::size_t first, std::size_t words) {
    const std::size_t last = first + words - 1;
    const std::string quoted =
        enclose(words == 1 ? tokens_[first].value() : one_line(tokens_.text(first, last)), '"');
    edits_.push_back({first, last, quoted});
    // A later number is a position, and a later string a value.
    if (words > 1 || !tokens_[first].is_literal()) aliases_[key_of(first, words)] = quoted;
    if (words > 1) notes_.push_back(fmt::format("Read {} as one alias, and quoted it.", quoted));
    return last;
  }

  // How many tokens from `first` it quoted.
  std::size_t quote_use(std::size_t first) {
    if (aliases_.empty()) return 0;
    std::size_t words = 0;
    while (words < max_alias_words && is_plain(first + words)) ++words;
    for (; words > 0; --words) {
      const auto alias = aliases_.find(key_of(first, words));
      const std::size_t next = first + words;
      const bool whole = ends_result(next) || tokens_[next].is_any({"asc", "desc", "=", "<", ">",
                                                                    "<=", ">=", "<>", "!="});
      if (alias == aliases_.end() || !whole) continue;
      edits_.push_back({first, next - 1, alias->second});
      break;
    }
    return words;
  }

  const Tokens& tokens_;
  std::vector<Frame> frames_{1};
  std::map<std::string, std::string> aliases_;  // from key_of() to the quoted form
  std::set<std::string> reserved_;              // reserved words that follow AS
  std::set<std::string> qualifiers_;            // those of them that also precede a dot
  std::vector<Edit> edits_;
  std::vector<std::string> notes_;
};

// Whether a comparison ends at `i`, with something other than a literal on its left.
bool ends_comparison(const Tokens& tokens, std::size_t i) {
  if (tokens[i].is("not") && tokens[i - 1].is("is")) --i;
  if (!tokens[i].is_any({"=", "==", "<>", "!=", "<", "<=", ">", ">=", "like", "glob", "regexp",
                         "match", "is", "between", "in"})) {
    return false;
  }
  if (tokens[i - 1].is("not")) --i;
  return !tokens[i - 1].is_literal();
}

}  // namespace

Repaired repair_aliases(const Tokens& tokens) { return AliasRepair(tokens).run(); }

std::vector<std::size_t> quoted_values(const Tokens& tokens) {
  struct Frame {
    bool is_value_list = false;
    bool in_between = false;
  };
  std::vector<Frame> frames(1);
  std::vector<std::size_t> values;
  bool expects_value = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    if (expects_value && token.is_double_quoted() &&
        (next.kind != Kind::symbol || next.is_any({",", ")", ";"}))) {
      values.push_back(i);
    }
    if (token.is("(")) {
      const bool list = expects_value && tokens[i - 1].is("in");
      frames.push_back({.is_value_list = list && !next.is_any({"select", "with"})});
    } else if (token.is(")") && frames.size() > 1) {
      frames.pop_back();
    }
    Frame& frame = frames.back();
    expects_value = ends_comparison(tokens, i) || (frame.in_between && token.is("and")) ||
                    (frame.is_value_list && token.is_any({"(", ","}));
    if (token.is_any({"between", "and"})) frame.in_between = token.is("between") && expects_value;
    // A name straight after IN is a table.
    if (token.is("in") && !next.is("(")) expects_value = false;
  }
  return values;
}

}  // namespace sqlore
