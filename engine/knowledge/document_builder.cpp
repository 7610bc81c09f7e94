#include "knowledge/document_builder.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

using Child = DocumentBuilder::Child;
using Kind = DocumentBuilder::Kind;
using Node = DocumentBuilder::Node;

constexpr std::size_t max_depth = 100;
constexpr std::size_t max_alias_growth = 4;
constexpr std::size_t size_always_allowed = 200'000;

Problem too_deep(int line) {
  return {.line = line, .message = fmt::format("values nest deeper than {} levels", max_depth)};
}

// YAML's `<<: *base` lends the members that the object lacks.
void expand_merge_key(Node& object) {
  const auto merge = std::ranges::find(object.children, "<<", &Child::key);
  if (merge == object.children.end()) return;
  const std::vector<Child> lenders =
      merge->node->kind == Kind::array ? merge->node->children : std::vector{*merge};
  const auto is_object = [](const Child& child) { return child.node->kind == Kind::object; };
  if (!std::ranges::all_of(lenders, is_object)) return;
  object.children.erase(merge);
  std::unordered_set<std::string> keys;
  for (const Child& child : object.children) keys.insert(child.key);
  for (const Child& lender : lenders) {
    for (const Child& child : lender.node->children) {
      if (keys.insert(child.key).second) object.children.push_back(child);
    }
  }
}

// Containers are reserved in full, so that the addresses in `places` hold.
void fill(Json& value, const Child& source, Document& document) {
  document.places.emplace(&value, source.place);
  const Node& node = *source.node;
  if (node.kind == Kind::scalar) {
    value = node.text;
  } else if (node.kind == Kind::array) {
    auto& items = (value = Json::array()).get_ref<Json::array_t&>();
    items.reserve(node.children.size());
    for (const Child& child : node.children) fill(items.emplace_back(), child, document);
  } else if (node.kind == Kind::object) {
    // Json's own insertion searches the keys, which is quadratic and drops a repeated one.
    auto& members = (value = Json::object()).get_ref<Json::object_t&>();
    members.reserve(node.children.size());
    for (const Child& child : node.children) {
      fill(members.emplace_back(child.key, nullptr).second, child, document);
    }
  }
}

}  // namespace

DocumentBuilder::DocumentBuilder(std::size_t text_size, Syntax syntax)
    : max_size_(size_always_allowed + max_alias_growth * text_size), syntax_(syntax) {
  frames_.push_back({.node = {.kind = Kind::array}, .place = {.line = 1}});
}

void DocumentBuilder::add(NodePtr node, Place place) {
  Frame& parent = frames_.back();
  if (frames_.size() - 1 + node->depth > max_depth) throw too_deep(place.line);
  parent.node.depth = std::max(parent.node.depth, node->depth + 1);
  parent.node.size += node->size;
  if (parent.node.size > max_size_) {
    throw Problem{.line = place.line,
                  .message = "aliases repeat too much of the file. Write the values out."};
  }
  if (parent.node.kind == Kind::array) {
    parent.node.children.push_back({.place = place, .node = std::move(node)});
  } else if (parent.awaiting_value) {
    place.line = parent.awaiting_value->place.line;
    parent.node.children.push_back({std::move(parent.awaiting_value->key), place, std::move(node)});
    parent.awaiting_value.reset();
  } else if (node->kind == Kind::scalar || node->kind == Kind::null) {
    parent.awaiting_value = {.key = node->kind == Kind::null ? "null" : node->text, .place = place};
  } else {
    throw Problem{.line = place.line,
                  .message = "a key must be text. Put quotes around text that begins with { or [."};
  }
}

DocumentBuilder::NodePtr DocumentBuilder::add_scalar(std::optional<std::string> text, Place place) {
  auto node = std::make_shared<Node>();
  if (text) {
    node->kind = Kind::scalar;
    node->size += text->size();
    node->text = std::move(*text);
  }
  add(node, place);
  return node;
}

void DocumentBuilder::open(Kind kind, Place place) {
  if (frames_.size() > max_depth) throw too_deep(place.line);
  frames_.push_back({.node = {.kind = kind, .depth = 1}, .place = place});
}

DocumentBuilder::NodePtr DocumentBuilder::close(std::size_t end) {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  if (frame.node.kind == Kind::object) {
    report_repeated_keys(frame.node);
    if (syntax_ == Syntax::yaml) expand_merge_key(frame.node);
  }
  frame.place.end = end;
  auto node = std::make_shared<const Node>(std::move(frame.node));
  add(node, frame.place);
  return node;
}

void DocumentBuilder::report_repeated_keys(const Node& object) {
  std::unordered_map<std::string_view, int> lines;
  for (const Child& child : object.children) {
    const auto [first, is_new] = lines.emplace(child.key, child.place.line);
    if (is_new) continue;
    problems_.push_back(
        {.line = child.place.line,
         .message = fmt::format("the key \"{}\" is also on line {}. Keep one of them.",
                                shorten(one_line(child.key), 80), first->second)});
  }
}

ParsedDocument DocumentBuilder::finish() && {
  Frame& top = frames_.front();
  std::vector<Child>& values = top.node.children;
  std::erase_if(values, [](const Child& value) { return value.node->kind == Kind::null; });
  const auto root = std::make_shared<Json>();
  Document document{.tree = root};
  if (values.size() == 1) {
    fill(*root, values.front(), document);
  } else if (!values.empty()) {
    const Child all{.place = top.place, .node = std::make_shared<const Node>(std::move(top.node))};
    fill(*root, all, document);
  }
  return {std::move(document), std::move(problems_)};
}

}  // namespace sqlore
