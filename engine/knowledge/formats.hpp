#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "knowledge/entries.hpp"
#include "knowledge/fields.hpp"

// The formats of docs/knowledge.md. Each reader adds entries and problems to a file, and leaves
// what can be derived (ids, a query's tables, hashes) to parse_file.
namespace sqlore {

// Text that was copied from a web page has it in place of spaces.
constexpr std::string_view no_break_space = "\u00A0";

void read_tables(Reading& reading);
void read_business(Reading& reading);
void read_queries(Reading& reading);
void read_learnings(Reading& reading);

struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// Returns the block of each query.
std::vector<ByteRange> read_tagged_sql(std::string_view text, KnowledgeFile& file);

constexpr std::size_t max_passage_bytes = 1000;
void read_passages(std::string_view text, bool is_markdown, KnowledgeFile& file);

// The content of a file that holds just this entry.
[[nodiscard]] std::string to_file(const Query& query);
[[nodiscard]] std::string to_file(const Learning& learning);

}  // namespace sqlore
