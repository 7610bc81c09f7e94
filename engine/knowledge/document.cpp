#include "knowledge/document.hpp"

#include <fmt/format.h>

#include "knowledge/document_builder.hpp"

namespace sqlore {
namespace {

Result<Document> without_faults(ParsedDocument parsed) {
  if (parsed.problems.empty()) return std::move(parsed.document);
  const Problem& first = parsed.problems.front();
  return Error{Code::invalid_argument, fmt::format("line {}: {}", first.line, first.message)};
}

}  // namespace

int Document::line_of(const Json& node) const {
  const auto found = places.find(&node);
  return found == places.end() ? 0 : found->second.line;
}

Result<Document> parse_yaml(std::string_view text) {
  return without_faults(parse_document(text, Syntax::yaml));
}

Result<Document> parse_json_document(std::string_view text) {
  return without_faults(parse_document(text, Syntax::json));
}

ParsedDocument parse_document(std::string_view text, Syntax syntax) {
  DocumentBuilder builder(text.size(), syntax);
  try {
    (syntax == Syntax::json ? parse_json_into : parse_yaml_into)(text, builder);
  } catch (const Problem& problem) {
    return {DocumentBuilder(0, syntax).finish().document, {problem}};
  }
  return std::move(builder).finish();
}

}  // namespace sqlore
