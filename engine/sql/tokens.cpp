#include "sql/tokens.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sqlore {
namespace {

using Kind = Token::Kind;

// clang-format off
constexpr std::string_view reserved_words[] = {
    "add", "all", "alter", "and", "as", "autoincrement", "between", "case", "check", "collate",
    "commit", "constraint", "create", "default", "deferrable", "delete", "distinct", "drop", "else",
    "escape", "except", "exists", "foreign", "from", "group", "having", "in", "index", "insert",
    "intersect", "into", "is", "isnull", "join", "limit", "not", "nothing", "notnull", "null", "on",
    "or", "order", "primary", "references", "returning", "select", "set", "table", "then", "to",
    "transaction", "union", "unique", "update", "using", "values", "when", "where"};
// clang-format on
static_assert(std::ranges::is_sorted(reserved_words));

constexpr std::string_view long_symbols[] = {
    "->>", "->", "<=", ">=", "<>", "!=", "==", "||", "<<", ">>", "::"};
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct Piece {
  Kind kind;
  std::size_t size;
};

// Reads the one token at the start of a text.
class Scanner {
 public:
  Scanner(std::string_view text, const Dialect& dialect) : text_(text), dialect_(dialect) {}

  [[nodiscard]] Piece scan() const {
    const char c = at(0);
    if (text_.starts_with("--")) return {Kind::comment, std::min(text_.find('\n'), text_.size())};
    if (text_.starts_with("/*")) return through("*/", 2, Kind::comment, Kind::comment);
    if (c == '\'') return quoted(Kind::string);
    if (c == '"' || c == '`') return quoted(Kind::quoted_name);
    if (c == '[') return through("]", 1, Kind::quoted_name, Kind::broken);
    if ((c == 'x' || c == 'X') && at(1) == '\'') return through("'", 2, Kind::blob, Kind::broken);
    if (is_digit(c) || (c == '.' && is_digit(at(1)))) return number();
    if (c == '?') return {Kind::parameter, past(1, is_digit)};
    if (c == ':' || c == '@' || c == '$' || (c == '#' && dialect_.tcl_parameters)) {
      if (const std::size_t size = parameter_size(); size > 0) return {Kind::parameter, size};
    } else if (is_word_byte(c)) {
      return {Kind::word, past(0, is_word_byte)};
    }
    for (const std::string_view symbol : long_symbols) {
      if (text_.starts_with(symbol)) return {Kind::symbol, symbol.size()};
    }
    return {Kind::symbol, 1};
  }

 private:
  [[nodiscard]] char at(std::size_t i) const { return i < text_.size() ? text_[i] : '\0'; }

  template <typename Predicate>
  [[nodiscard]] std::size_t past(std::size_t i, Predicate belongs) const {
    while (i < text_.size() && belongs(text_[i])) ++i;
    return i;
  }

  [[nodiscard]] Piece through(std::string_view close, std::size_t from, Kind kind,
                              Kind if_unclosed) const {
    const std::size_t found = text_.find(close, from);
    if (found == std::string_view::npos) return {if_unclosed, text_.size()};
    return {kind, found + close.size()};
  }

  [[nodiscard]] Piece quoted(Kind kind) const {
    Piece piece{kind, 0};
    do {
      piece = through(text_.substr(0, 1), piece.size + 1, kind, Kind::broken);
    } while (at(piece.size) == at(0));
    return piece;
  }

  [[nodiscard]] Piece number() const {
    if (at(0) == '0' && (at(1) == 'x' || at(1) == 'X')) {
      return {Kind::number, past(0, is_word_byte)};
    }
    const auto in_digits = [](char c) { return is_digit(c) || c == '_'; };
    std::size_t size = past(0, in_digits);
    if (at(size) == '.') size = past(size + 1, in_digits);
    if (at(size) == 'e' || at(size) == 'E') {
      const std::size_t exponent = size + (at(size + 1) == '+' || at(size + 1) == '-' ? 2 : 1);
      if (is_digit(at(exponent))) size = past(exponent, in_digits);
    }
    if (is_word_byte(at(size))) return {Kind::broken, past(size, is_word_byte)};
    return {Kind::number, size};
  }

  // 0 if the sigil starts no placeholder.
  [[nodiscard]] std::size_t parameter_size() const {
    std::size_t size = past(1, is_word_byte);
    if (size == 1) return 0;
    if (!dialect_.tcl_parameters) return size;
    while (at(size) == ':' && at(size + 1) == ':') size = past(size + 2, is_word_byte);
    if (at(size) != '(') return size;
    size = past(size, [](char c) { return c != ')' && !is_space(c); });
    return at(size) == ')' ? size + 1 : size;
  }

  std::string_view text_;
  const Dialect& dialect_;
};

}  // namespace

bool is_word_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool Token::is(std::string_view word) const {
  return text.size() == word.size() && (kind == Kind::word || kind == Kind::symbol) &&
         equals_ignoring_case(text, word);
}

bool Token::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
}

bool Token::is_reserved() const {
  return kind == Kind::word && std::ranges::binary_search(reserved_words, lower_ascii(text));
}

bool Token::is_name() const {
  return kind == Kind::quoted_name || (kind == Kind::word && !is_reserved());
}

bool Token::is_literal() const {
  return kind == Kind::string || kind == Kind::number || kind == Kind::blob;
}

bool Token::is_double_quoted() const { return kind == Kind::quoted_name && text.front() == '"'; }

std::string Token::value() const {
  if (kind != Kind::quoted_name && kind != Kind::string) return std::string(text);
  std::string inside;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    inside += text[i];
    if (text[i] == text.back()) ++i;
  }
  return inside;
}

std::string Token::key() const { return lower_ascii(value()); }

Tokens::Tokens(std::string_view sql, const Dialect& dialect) : sql_(sql), dialect_(&dialect) {
  for (std::size_t offset = 0; offset < sql.size();) {
    const std::string_view rest = sql.substr(offset);
    if (is_space(rest.front())) {
      ++offset;
    } else if (rest.starts_with(byte_order_mark)) {
      offset += byte_order_mark.size();
    } else {
      const auto [kind, size] = Scanner(rest, dialect).scan();
      (kind == Kind::comment ? comments_ : tokens_).push_back({kind, rest.substr(0, size), offset});
      offset += size;
    }
  }

  closing_.assign(size(), size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < size(); ++i) {
    if (tokens_[i].is("(")) {
      open.push_back(i);
      depth_ = std::max(depth_, open.size());
    } else if (tokens_[i].is(")") && !open.empty()) {
      closing_[open.back()] = i;
      open.pop_back();
    }
  }
}

const Token& Tokens::operator[](std::size_t index) const {
  static constexpr Token none;
  return index < size() ? tokens_[index] : none;
}

std::size_t Tokens::skip(std::size_t index) const {
  return ((*this)[index].is("(") ? closing(index) : index) + 1;
}

std::string_view Tokens::text(std::size_t first, std::size_t last) const {
  return sql_.substr(tokens_[first].offset, tokens_[last].end() - tokens_[first].offset);
}

std::string edited(const Tokens& tokens, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, &Edit::first);
  std::string text;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    text += tokens.sql().substr(copied, tokens[edit.first].offset - copied);
    copied = tokens[edit.last].end();
    // Two quoted tokens that touch would read as one, with a doubled quote inside.
    const char mark = edit.text.empty() ? ' ' : edit.text.front();
    const bool quoted = mark == '\'' || mark == '"' || mark == '`';
    if (quoted && text.ends_with(mark)) text += ' ';
    text += edit.text;
    if (quoted && tokens.sql().substr(copied).starts_with(mark)) text += ' ';
  }
  return text.append(tokens.sql().substr(copied));
}

std::string enclose(std::string_view text, char mark) {
  std::string enclosed(1, mark);
  for (const char c : text) enclosed.append(c == mark ? 2 : 1, c);
  return enclosed + mark;
}

}  // namespace sqlore
