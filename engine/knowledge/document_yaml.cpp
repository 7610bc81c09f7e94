#include <algorithm>
#include <sstream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "base/text.hpp"
#include "knowledge/document_builder.hpp"

namespace sqlore {
namespace {

using Kind = DocumentBuilder::Kind;
using YAML::anchor_t;
using YAML::Mark;

Problem invalid(const Mark& mark, std::string_view cause) {
  return {.line = mark.line + 1, .message = "not valid YAML: " + shorten(cause, 200)};
}

Problem explained(const YAML::Exception& failure, std::string_view text) {
  const std::vector<std::string_view> lines =
      split(text.substr(0, text.find_last_not_of('\n') + 1), '\n');
  Mark mark = failure.mark;
  mark.line = std::clamp(mark.line, 0, static_cast<int>(lines.size()) - 1);
  const std::string_view line = lines[static_cast<std::size_t>(mark.line)];
  if (failure.msg == YAML::ErrorMsg::DOC_IN_SCALAR) return invalid(mark, "a quote is never closed");
  if (line.starts_with('\t')) return invalid(mark, "indent with spaces, not tabs");
  return invalid(mark, failure.msg);
}

// yaml-cpp reads all of a bracketed value before its first event, at 200 bytes a bracket. The
// bound is far above the builder's, as brackets in quoted text count too.
void refuse_runaway_brackets(std::string_view text) {
  constexpr int max_open = 10'000;
  int open = 0;
  int line = 1;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == ']' || c == '}' || c == ')') open = std::max(0, open - 1);
    if ((c == '[' || c == '{') && ++open > max_open) {
      throw Problem{.line = line, .message = "values nest deeper than 100 levels"};
    }
  }
}

class YamlEvents final : public YAML::EventHandler {
 public:
  explicit YamlEvents(DocumentBuilder& builder) : builder_(builder) {}

  void OnDocumentStart(const Mark& mark) override {
    // At a stray comma, yaml-cpp yields empty documents for ever.
    if (mark.pos == document_start_) throw invalid(mark, "unexpected text");
    document_start_ = mark.pos;
  }
  void OnDocumentEnd() override { anchors_.clear(); }

  void OnNull(const Mark& mark, anchor_t anchor) override {
    remember(anchor, builder_.add_scalar(std::nullopt, place_of(mark)));
  }
  void OnScalar(const Mark& mark, const std::string&, anchor_t anchor,
                const std::string& text) override {
    remember(anchor, builder_.add_scalar(text, place_of(mark)));
  }
  void OnAlias(const Mark& mark, anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw invalid(mark, "an alias lies inside its own anchor");
    builder_.add(found->second, place_of(mark));
  }

  void OnSequenceStart(const Mark& mark, const std::string&, anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Kind::array, mark, anchor);
  }
  void OnMapStart(const Mark& mark, const std::string&, anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Kind::object, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  static Place place_of(const Mark& mark) { return {.line = mark.line + 1}; }

  void remember(anchor_t anchor, DocumentBuilder::NodePtr node) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = std::move(node);
  }

  void open(Kind kind, const Mark& mark, anchor_t anchor) {
    builder_.open(kind, place_of(mark));
    open_anchors_.push_back(anchor);
  }

  void close() {
    remember(open_anchors_.back(), builder_.close(0));
    open_anchors_.pop_back();
  }

  DocumentBuilder& builder_;
  std::unordered_map<anchor_t, DocumentBuilder::NodePtr> anchors_;
  std::vector<anchor_t> open_anchors_;
  int document_start_ = -1;
};

}  // namespace

void parse_yaml_into(std::string_view text, DocumentBuilder& builder) {
  refuse_runaway_brackets(text);
  // yaml-cpp lets a quote that is never closed swallow the rest of a text, but not an end marker.
  std::istringstream input(std::string(text) + (text.ends_with('\n') ? "...\n" : "\n...\n"));
  YamlEvents events(builder);
  try {
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YAML::Exception& failure) {
    throw explained(failure, text);
  }
}

}  // namespace sqlore
