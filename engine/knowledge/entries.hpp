#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sqlore {

struct Source {
  std::string id;    // unique in the folder, and unchanged by edits to other entries
  std::string file;  // relative to the folder
  int line = 0;      // from 1; 0 if unknown
};

struct ColumnNote {
  std::string name;
  std::string type;
  std::string description;
};

struct TableNote {
  Source source;
  std::string connection;  // empty: any connection that has the table
  std::string table;
  std::string description;
  std::vector<ColumnNote> columns;
  std::vector<std::string> relationships;
  std::vector<std::string> use_cases;
  std::vector<std::string> notes;
};

struct Rule {
  enum class Kind { metric, rule, gotcha };
  Source source;
  Kind kind = Kind::rule;
  std::string name;
  bool named = true;  // false if `name` was made from its position, as in "Rule #0"
  std::string text;
  std::string calculation;  // metrics
  std::string solution;     // gotchas
  std::vector<std::string> tables;
};

[[nodiscard]] std::string_view name_of(Rule::Kind kind);

struct Query {
  Source source;
  bool verified = false;   // a person wrote or approved it
  std::string connection;  // empty: not stated
  std::string name;
  std::string question;
  std::string sql;
  std::string summary;
  std::string notes;
  std::vector<std::string> tables;
  std::string origin;  // "teach", "turn" or "model"; empty if written by hand

  std::uint64_t question_hash = 0;  // of its question_key; set by the loader
};

struct Learning {
  Source source;
  std::string connection;  // empty: any
  std::string title;
  std::string description;
  std::string category;
  std::string question;    // what was being asked when it was learned
  std::string failed_sql;  // for a fix
  std::string error;       // for a fix
  std::string sql;         // SQL that works
  std::vector<std::string> tables;
  std::string origin;  // "turn", "model" or "import"; empty if written by hand

  // Of its question_key and its learning_key; set by the loader.
  std::uint64_t question_hash = 0;
  std::uint64_t key_hash = 0;

  [[nodiscard]] bool is_fix() const { return !failed_sql.empty() && !sql.empty(); }
};

// A part of a document, small enough to embed and to quote.
struct Passage {
  Source source;
  std::string title;  // the headings above it, else the file's name
  std::string text;
};

struct Problem {
  std::string file;
  int line = 0;
  std::string message;

  // "tables/orders.json:3: ..."
  [[nodiscard]] std::string describe() const;
};

// All that one file holds.
struct KnowledgeFile {
  std::string path;  // relative to the folder
  std::vector<TableNote> tables;
  std::vector<Rule> rules;
  std::vector<Query> queries;
  std::vector<Learning> learnings;
  std::vector<Passage> passages;
  std::vector<Problem> problems;
};

// Equal for questions that differ only in letter case, spacing or closing punctuation.
[[nodiscard]] std::string question_key(std::string_view question);

// Equal for fixes with the same failed and working SQL, and for other learnings with the same
// title and description.
[[nodiscard]] std::string learning_key(const Learning& learning);

}  // namespace sqlore
