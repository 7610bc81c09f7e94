#include "knowledge/cutting.hpp"

#include <algorithm>
#include <unordered_set>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

using Nodes = std::unordered_set<const Json*>;

std::string without_ranges(std::string_view text, const std::vector<ByteRange>& ranges) {
  std::string rest;
  std::size_t at = 0;
  for (const ByteRange& range : ranges) {
    if (range.begin > at) rest += text.substr(at, range.begin - at);
    at = std::max(at, range.end);
  }
  return rest.append(text.substr(at));
}

// Each node goes with the comma before it, or with the one after it if nothing before it stays.
void find_json_cuts(std::string_view text, const Document& document, const Json& parent,
                    const Nodes& nodes, std::vector<ByteRange>& cuts) {
  if (!parent.is_structured()) return;
  std::size_t previous_end = document.places.at(&parent).open;
  bool kept_one = false;
  for (const Json& child : parent) {
    const std::size_t end = document.places.at(&child).end;
    if (nodes.contains(&child)) {
      const bool takes_next_comma = !kept_one && &child != &parent.back();
      cuts.push_back({previous_end, takes_next_comma ? text.find(',', end) + 1 : end});
    } else {
      kept_one = true;
      find_json_cuts(text, document, child, nodes, cuts);
    }
    previous_end = end;
  }
}

std::size_t indent_of(std::string_view line) { return line.find_first_not_of(' '); }
bool is_comment(std::string_view line) { return trim(line).starts_with('#'); }

// An item or a member is its first line and the more indented ones after it. A whole document
// runs to the next marker.
ByteRange yaml_cut(std::string_view text, const std::vector<std::string_view>& lines,
                   std::size_t first, bool is_top_level) {
  if (first > 0 && trim(lines[first - 1]) == "-") --first;
  const bool is_document = is_top_level && !trim(lines[first]).starts_with('-');
  const std::size_t indent = indent_of(lines[first]);
  std::size_t last = first;
  for (std::size_t i = first + 1; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    const bool is_deeper = indent_of(line) > indent;
    if (trim(line).empty() || (is_comment(line) && !is_deeper)) continue;
    if (line.starts_with("---") || line.starts_with("...") || !(is_deeper || is_document)) break;
    last = i;
  }
  return {static_cast<std::size_t>(lines[first].begin() - text.begin()),
          std::min(static_cast<std::size_t>(lines[last].end() - text.begin()) + 1, text.size())};
}

// A copy without `nodes`. It is what YAML would read from the cut text: a collection that lost
// all its items is null.
Json pruned(const Json& value, const Nodes& nodes) {
  if (!value.is_structured()) return value;
  Json copy;
  for (auto child = value.begin(); child != value.end(); ++child) {
    if (nodes.contains(&*child)) continue;
    if (value.is_array()) {
      copy.push_back(pruned(*child, nodes));
    } else {
      if (copy.is_null()) copy = Json::object();
      copy.get_ref<Json::object_t&>().emplace_back(child.key(), pruned(*child, nodes));
    }
  }
  return copy;
}

std::string without_yaml_nodes(std::string_view text, const Document& document,
                               const Nodes& nodes) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const Json& root = document.root();
  std::vector<ByteRange> cuts;
  for (const Json* node : nodes) {
    const bool is_top_level = root.is_array() && std::less_equal()(&root.front(), node) &&
                              std::less_equal()(node, &root.back());
    const auto line = static_cast<std::size_t>(document.line_of(*node));
    cuts.push_back(yaml_cut(text, lines, std::min(line, lines.size()) - 1, is_top_level));
  }
  std::ranges::sort(cuts, {}, &ByteRange::begin);
  std::string cut = without_ranges(text, cuts);

  // Flow style and anchors can defeat a cut by lines, so the result is read back.
  const Json wanted = pruned(root, nodes);
  const ParsedDocument parsed = parse_document(cut, Syntax::yaml);
  const Json got = pruned(parsed.document.root(), {});
  const bool is_broken = got.is_null() && !parsed.problems.empty();
  if (!is_broken && (got == wanted || Json::array({got}) == wanted)) return cut;
  std::string comments;
  for (const std::string_view line : lines) {
    if (is_comment(line)) comments.append(trim(line)) += '\n';
  }
  return wanted.is_null() ? comments : comments + dump(wanted, 2) + '\n';
}

}  // namespace

std::string without_blocks(std::string_view text, const std::vector<ByteRange>& blocks) {
  std::vector<ByteRange> cuts = blocks;
  for (ByteRange& cut : cuts) {
    cut.end = std::min(text.find_first_not_of('\n', cut.end), text.size());
  }
  return without_ranges(text, cuts);
}

std::string without_nodes(std::string_view text, Syntax syntax, const Document& document,
                          const std::vector<const Json*>& nodes) {
  if (nodes.empty()) return std::string(text);
  const Nodes unwanted(nodes.begin(), nodes.end());
  const Json& root = document.root();
  if (unwanted.contains(&root)) return {};
  if (syntax == Syntax::yaml) return without_yaml_nodes(text, document, unwanted);
  if (root.is_array() && pruned(root, unwanted).is_null()) return {};
  std::vector<ByteRange> cuts;
  find_json_cuts(text, document, root, unwanted, cuts);
  return without_ranges(text, cuts);
}

}  // namespace sqlore
