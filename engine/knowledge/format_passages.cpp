#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "knowledge/formats.hpp"

namespace sqlore {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t max_heading_bytes = 200;

struct Heading {
  std::size_t level = 0;
  std::string_view text;
  std::size_t lines = 1;
};

bool is_made_of(std::string_view line, char mark) {
  line = trim(line);
  return line.size() >= 3 && line.find_first_not_of(mark) == npos;
}

// The run of backticks or tildes that opens a fenced block; empty for another line.
std::string_view fence_of(std::string_view line) {
  line = trim(line);
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  const std::string_view fence = line.substr(0, line.find_first_not_of(line[0]));
  return line.find('`', fence.size()) == npos ? fence : std::string_view();
}

std::optional<Heading> hash_heading(std::string_view line) {
  const std::size_t level = line.find_first_not_of('#');
  if (level == 0 || level > 6) return std::nullopt;
  std::string_view text = line.substr(level);
  if (text.starts_with(no_break_space)) {
    text.remove_prefix(no_break_space.size());
  } else if (text[0] != ' ' && text[0] != '\t') {
    return std::nullopt;
  }
  text = trim(text);
  const std::string_view bare = text.substr(0, text.find_last_not_of('#') + 1);
  if (bare.ends_with(' ')) text = trim(bare);
  if (text.empty() || text.size() > max_heading_bytes) return std::nullopt;
  return Heading{level, text};
}

// How much of a text that is too long goes into one passage: up to a line, a sentence or a word.
std::size_t first_piece(std::string_view text) {
  const std::string_view most = prefix_of(text, max_passage_bytes);
  for (const std::string_view end : {"\n", ". ", "。", "！", "？", "；", "，", "、", " "}) {
    const std::size_t at = most.rfind(end);
    if (at != npos && at >= most.size() / 2) return at + end.size();
  }
  return most.size();
}

class Splitter {
 public:
  Splitter(std::string_view text, bool is_markdown, KnowledgeFile& file)
      : lines_(split(text, '\n')), is_markdown_(is_markdown), file_(file) {}

  void run() {
    for (std::size_t i = 0; i < lines_.size();) {
      if (trim(lines_[i]).empty()) {
        ++i;
      } else if (const std::optional<Heading> heading = heading_at(i)) {
        end_section(heading->level);
        headings_.push_back(*heading);
        bare_heading_line_ = static_cast<int>(i) + 1;
        i += heading->lines;
      } else {
        const std::size_t end = end_of_block(i);
        add_block({lines_[i].begin(), lines_[end - 1].end()}, static_cast<int>(i) + 1);
        i = end;
      }
    }
    end_section(0);
  }

 private:
  [[nodiscard]] std::optional<Heading> heading_at(std::size_t i) const {
    if (!is_markdown_ || !fence_of(lines_[i]).empty()) return std::nullopt;
    if (const std::optional<Heading> heading = hash_heading(lines_[i])) return heading;
    if (i + 1 == lines_.size() || lines_[i].size() > max_heading_bytes) return std::nullopt;
    if (is_made_of(lines_[i + 1], '=')) return Heading{1, trim(lines_[i]), 2};
    if (is_made_of(lines_[i + 1], '-')) return Heading{2, trim(lines_[i]), 2};
    return std::nullopt;
  }

  // A block is a paragraph, or fenced code with its blank lines.
  [[nodiscard]] std::size_t end_of_block(std::size_t i) const {
    const std::string_view fence = is_markdown_ ? fence_of(lines_[i]) : "";
    while (++i < lines_.size()) {
      const std::string_view line = lines_[i];
      if (!fence.empty()) {
        if (trim(line).starts_with(fence) && is_made_of(line, fence[0])) return i + 1;
      } else if (trim(line).empty() ||
                 (is_markdown_ && (hash_heading(line) || !fence_of(line).empty()))) {
        break;
      }
    }
    return i;
  }

  void add_block(std::string_view block, int line) {
    bare_heading_line_ = 0;
    if (!open_.empty() &&
        static_cast<std::size_t>(block.end() - open_.begin()) <= max_passage_bytes) {
      open_ = {open_.begin(), block.end()};
      return;
    }
    emit(open_, open_line_);
    while (block.size() > max_passage_bytes) {
      const std::string_view piece = block.substr(0, first_piece(block));
      emit(piece, line);
      line += static_cast<int>(std::ranges::count(piece, '\n'));
      block.remove_prefix(piece.size());
    }
    open_ = block;
    open_line_ = line;
  }

  void end_section(std::size_t next_level) {
    emit(open_, open_line_);
    open_ = {};
    // A heading with nothing under it would otherwise be lost.
    if (bare_heading_line_ != 0 && headings_.back().level >= next_level) {
      emit(headings_.back().text, bare_heading_line_);
    }
    std::erase_if(headings_, [&](const Heading& heading) { return heading.level >= next_level; });
  }

  void emit(std::string_view text, int line) {
    if (trim(text).empty()) return;
    std::vector<std::string> titles;
    titles.reserve(headings_.size());
    for (const Heading& heading : headings_) titles.emplace_back(heading.text);
    file_.passages.push_back({.source = {.file = file_.path, .line = line},
                              .title = titles.empty() ? file_.path.substr(file_.path.rfind('/') + 1)
                                                      : join(titles, " > "),
                              .text = std::string(trim(text))});
  }

  std::vector<std::string_view> lines_;
  bool is_markdown_;
  KnowledgeFile& file_;
  std::vector<Heading> headings_;  // above the present line, outermost first
  int bare_heading_line_ = 0;      // of the last heading, until text follows it
  std::string_view open_;          // the passage that may still grow
  int open_line_ = 0;
};

}  // namespace

void read_passages(std::string_view text, bool is_markdown, KnowledgeFile& file) {
  Splitter(text, is_markdown, file).run();
}

}  // namespace sqlore
