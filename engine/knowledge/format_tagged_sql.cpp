#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/text.hpp"
#include "knowledge/formats.hpp"

namespace sqlore {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct Tag {
  enum class Kind { name, name_end, named, description, description_end, sql, sql_end };
  Kind kind;
  std::string name;   // of `<query NAME>`
  std::size_t begin;  // of the `--` before it, if there is one
  std::size_t end;
  int line;
};
using Kind = Tag::Kind;

// Opening tags and the end of the SQL count only after `--`, so prose and SQL may hold them.
std::optional<Kind> kind_of(const std::string& words, bool after_dashes) {
  if (words == "/query name") return Kind::name_end;
  if (words == "/query description" || words == "/description") return Kind::description_end;
  if (!after_dashes) return std::nullopt;
  if (words == "query name") return Kind::name;
  if (words == "query description" || words == "description") return Kind::description;
  if (words == "query") return Kind::sql;
  if (words == "/query") return Kind::sql_end;
  if (words.starts_with("query ")) return Kind::named;
  return std::nullopt;
}

// Byte offsets stay as they are.
std::string with_plain_spaces(std::string text) {
  for (std::size_t at = 0; (at = text.find(no_break_space, at)) != npos;) {
    text.replace(at, no_break_space.size(), no_break_space.size(), ' ');
  }
  return text;
}

std::vector<Tag> tags_in(std::string_view text) {
  std::vector<Tag> tags;
  int line = 1;
  std::size_t counted = 0;
  for (std::size_t at = text.find('<'); at != npos; at = text.find('<', at + 1)) {
    const std::size_t close = text.find_first_of("<>", at + 1);
    if (close == npos || text[close] == '<') continue;
    const std::string_view before =
        text.substr(0, text.substr(0, at).find_last_not_of(" \t\r\n") + 1);
    const bool after_dashes = before.ends_with("--");
    const std::string words = one_line(text.substr(at + 1, close - at - 1));
    const std::optional<Kind> kind = kind_of(lower_ascii(words), after_dashes);
    if (!kind) continue;
    line += static_cast<int>(std::ranges::count(text.substr(counted, at - counted), '\n'));
    counted = at;
    tags.push_back({*kind, words.substr(words.find(' ') + 1), after_dashes ? before.size() - 2 : at,
                    close + 1, line});
  }
  return tags;
}

std::string without_dashes(std::string_view comment) {
  std::vector<std::string> lines;
  const std::string plain = with_plain_spaces(std::string(comment));
  for (std::string_view line : split(plain, '\n')) {
    line = trim(line);
    lines.push_back(one_line(line.starts_with("--") ? line.substr(2) : line));
  }
  return std::string(trim(join(lines, "\n")));
}

class Blocks {
 public:
  Blocks(std::string_view text, KnowledgeFile& file)
      : text_(text), tags_(tags_in(with_plain_spaces(std::string(text)))), file_(file) {}

  std::vector<ByteRange> read() {
    std::vector<ByteRange> ranges;
    while (next_ < tags_.size()) {
      const Tag& first = tags_[next_];
      if (!at_block()) {
        ++next_;
        if (first.kind == Kind::sql || first.kind == Kind::sql_end) {
          skip_block(first, "it has no name. Begin it with -- <query NAME>");
        }
      } else if (const std::string_view fault = read_block(); fault.empty()) {
        ranges.push_back({first.begin, tags_[next_ - 1].end});
      } else {
        skip_block(first, fault);
      }
    }
    return ranges;
  }

 private:
  [[nodiscard]] bool at(Kind kind) const {
    return next_ < tags_.size() && tags_[next_].kind == kind;
  }
  [[nodiscard]] bool at_block() const { return at(Kind::name) || at(Kind::named); }

  bool take(Kind kind) {
    const bool found = at(kind);
    next_ += found ? 1 : 0;
    return found;
  }

  [[nodiscard]] std::string_view text_after(const Tag& opening) const {
    return text_.substr(opening.end, tags_[next_ - 1].begin - opening.end);
  }

  void skip_block(const Tag& first, std::string_view fault) {
    file_.problems.push_back({file_.path, first.line, fmt::format("skipped a query: {}", fault)});
    while (next_ < tags_.size() && !at_block() && !take(Kind::sql_end)) ++next_;
  }

  // Adds the query, or returns what is wrong with it.
  std::string_view read_block() {
    const Tag& first = tags_[next_++];
    Query query{
        .source = {.file = file_.path, .line = first.line}, .verified = true, .name = first.name};
    if (first.kind == Kind::name) {
      if (take(Kind::name_end)) {
        query.name = without_dashes(text_after(first));
      } else if (!trim(text_.substr(first.end, text_.find_first_of("\n<", first.end) - first.end))
                      .empty()) {
        return "<query name> is not closed by </query name>";
      }
    }
    if (take(Kind::description)) {
      if (!take(Kind::description_end)) return "its description is not closed";
      query.summary = without_dashes(text_after(tags_[next_ - 2]));
    }
    if (!take(Kind::sql)) return "-- <query> must come before its SQL";
    const Tag& opening = tags_[next_ - 1];
    while (take(Kind::description) || take(Kind::description_end) || take(Kind::name_end)) {
    }
    if (!take(Kind::sql_end)) return "its SQL is not closed by -- </query>";
    query.sql = trim(text_after(opening));
    query.question = query.summary.empty() ? query.name : query.summary;
    if (query.name.empty()) query.name = query.question;
    if (query.name.empty()) return "its name is empty";
    file_.queries.push_back(std::move(query));
    return {};
  }

  std::string_view text_;
  std::vector<Tag> tags_;
  KnowledgeFile& file_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<ByteRange> read_tagged_sql(std::string_view text, KnowledgeFile& file) {
  return Blocks(text, file).read();
}

}  // namespace sqlore
