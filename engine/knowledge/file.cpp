#include "knowledge/file.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "knowledge/cutting.hpp"
#include "knowledge/formats.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_mib = 64;
constexpr std::size_t max_yaml_mib = 8;  // its parser needs far more memory for each byte

struct Format {
  std::string subfolder;
  std::optional<Syntax> syntax;
  bool tagged_sql = false;
  bool markdown = false;
};

Format format_of(std::string_view path) {
  const std::string name = lower_ascii(path);
  Format format{.subfolder = name.substr(0, name.find('/'))};
  format.markdown = name.ends_with(".md") || name.ends_with(".markdown") ||
                    name.ends_with(".mdx") || name.ends_with(".txt");
  if (format.subfolder == "docs") return format;
  if (name.ends_with(".json")) format.syntax = Syntax::json;
  if (name.ends_with(".yaml") || name.ends_with(".yml")) format.syntax = Syntax::yaml;
  format.tagged_sql =
      name.ends_with(".sql") && (format.subfolder == "queries" || format.subfolder == "learned");
  return format;
}

// Returns the node of each query or learning.
std::vector<const Json*> read_document(const Document& document, std::string_view subfolder,
                                       KnowledgeFile& file) {
  Reading reading{document, file};
  if (subfolder == "tables") {
    read_tables(reading);
  } else if (subfolder == "business") {
    read_business(reading);
  } else if (subfolder == "learnings") {
    read_learnings(reading);
  } else {
    read_queries(reading);
  }
  return std::move(reading.nodes);
}

// Ids follow what an entry is, not where it stands, so that edits to its neighbours keep them.
void give_ids(KnowledgeFile& file) {
  std::unordered_map<std::string, int> seen;
  const auto give = [&](Source& source, std::string_view scope, const auto& identity) {
    source.id = short_hash(fmt::format("{}\n{}\n{}", file.path, scope, identity));
    const int earlier = seen[source.id]++;
    if (earlier > 0) source.id = short_hash(fmt::format("{} {}", source.id, earlier));
  };
  for (TableNote& note : file.tables) give(note.source, note.connection, note.table);
  for (Rule& rule : file.rules) {
    give(rule.source, name_of(rule.kind), rule.named ? rule.name : rule.text);
  }
  for (Query& query : file.queries) give(query.source, query.connection, query.question_hash);
  for (Learning& learning : file.learnings) {
    give(learning.source, learning.connection, learning.key_hash);
  }
  for (Passage& passage : file.passages) give(passage.source, passage.title, passage.text);
}

void derive_fields(KnowledgeFile& file, const Format& format) {
  for (Query& query : file.queries) {
    query.verified = query.verified && format.subfolder == "queries";
    query.question_hash = hash_of(question_key(query.question));
    if (query.tables.empty()) query.tables = tables_read(query.sql, generic_dialect());
  }
  for (Learning& learning : file.learnings) {
    learning.question_hash = hash_of(question_key(learning.question));
    learning.key_hash = hash_of(learning_key(learning));
    if (learning.tables.empty()) learning.tables = tables_read(learning.sql, generic_dialect());
  }
  for (Problem& problem : file.problems) problem.file = file.path;
  give_ids(file);
}

int first_line_not_text(std::string_view bytes) {
  int line = 1;
  for (; bytes.find('\n') != std::string_view::npos; ++line) {
    const std::string_view first = bytes.substr(0, bytes.find('\n'));
    if (!is_utf8(first) || first.find('\0') != std::string_view::npos) break;
    bytes.remove_prefix(first.size() + 1);
  }
  return line;
}

// Those of `places` whose entry is unwanted. A file holds queries or learnings, never both.
template <typename Where>
std::vector<Where> chosen(const std::vector<Where>& places, const KnowledgeFile& file,
                          const Unwanted& unwanted) {
  std::vector<Where> result;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (file.queries.empty() ? unwanted.learning(file.learnings[i])
                             : unwanted.query(file.queries[i])) {
      result.push_back(places[i]);
    }
  }
  return result;
}

}  // namespace

KnowledgeFile parse_file(std::string path, std::string_view text) {
  const Format format = format_of(path);
  KnowledgeFile file{.path = std::move(path)};
  if (format.syntax) {
    ParsedDocument parsed = parse_document(text, *format.syntax);
    file.problems = std::move(parsed.problems);
    if (trim(text).empty()) file.problems.push_back({.line = 1, .message = "it is empty"});
    read_document(parsed.document, format.subfolder, file);
  } else {
    if (format.tagged_sql) read_tagged_sql(text, file);
    if (file.queries.empty() && file.problems.empty()) read_passages(text, format.markdown, file);
  }
  derive_fields(file, format);
  return file;
}

FileText read_text(const fs::path& root, const std::string& path) {
  const fs::path file = root / path;
  const std::size_t max_mib = format_of(path).syntax == Syntax::yaml ? max_yaml_mib : max_file_mib;
  std::error_code unknown_size;
  if (fs::file_size(file, unknown_size) > (max_mib << 20U) && !unknown_size) {
    return {.problem =
                Problem{path, 0, fmt::format("it is larger than {} MiB. Split it.", max_mib)}};
  }
  Result<std::string> text = read_text_file(file, max_mib << 20U);
  if (text) {
    if (text->find('\n') == std::string::npos) std::ranges::replace(*text, '\r', '\n');
    return {*std::move(text)};
  }
  const Result<std::string> bytes = read_file(file, max_mib << 20U);
  if (!bytes) return {.problem = Problem{path, 0, bytes.error().message}};
  return {.problem = Problem{path, first_line_not_text(*bytes),
                             "it is not UTF-8 text. Save it as UTF-8, or move it elsewhere."}};
}

std::string without_entries(const std::string& path, std::string_view text,
                            const Unwanted& unwanted) {
  const Format format = format_of(path);
  KnowledgeFile file{.path = path};
  if (!format.syntax) {
    const std::vector<ByteRange> blocks = read_tagged_sql(text, file);
    return without_blocks(text, chosen(blocks, file, unwanted));
  }
  const Document document = parse_document(text, *format.syntax).document;
  const std::vector<const Json*> nodes = read_document(document, format.subfolder, file);
  return without_nodes(text, *format.syntax, document, chosen(nodes, file, unwanted));
}

}  // namespace sqlore
