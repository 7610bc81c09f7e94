#include "evaluation/cases.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "knowledge/document.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_bytes = 256U << 20U;

// The first of these keys that is there and not null, in any letter case.
const Json* value_at(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view wanted : keys) {
    for (auto member = object.begin(); member != object.end(); ++member) {
      if (!member->is_null() && equals_ignoring_case(trim(member.key()), wanted)) return &*member;
    }
  }
  return nullptr;
}

std::string text_at(const Json& object, std::initializer_list<std::string_view> keys) {
  const Json* value = value_at(object, keys);
  return value != nullptr && value->is_string()
             ? std::string(trim(value->get_ref<const std::string&>()))
             : "";
}

std::vector<std::string> tables_of(const Json& object, std::string_view sql) {
  const Json* stated = value_at(object, {"tables", "tables_used"});
  std::vector<std::string> tables;
  // A lone value iterates as a list of one.
  for (const Json& item : stated != nullptr ? *stated : Json()) {
    if (!item.is_string()) continue;
    for (const std::string_view name : split(item.get_ref<const std::string&>(), ',')) {
      if (!trim(name).empty()) tables.emplace_back(trim(name));
    }
  }
  return tables.empty() ? tables_read(sql, generic_dialect()) : tables;
}

Status add_case(const Json& object, int line, std::vector<Case>& cases) {
  if (!object.is_object() || text_at(object, {"question", "input"}).empty()) {
    return Error{Code::invalid_argument, fmt::format("line {}: a case needs a \"question\"", line)};
  }
  Case read{.id = text_at(object, {"id", "question_id", "name"}),
            .question = text_at(object, {"question", "input"}),
            .connection = text_at(object, {"connection", "db", "db_id"}),
            .sql = text_at(object, {"sql", "golden_sql", "gold_sql", "query"}),
            .sql_template = text_at(object, {"template"}),
            .split = lower_ascii(text_at(object, {"split"})),
            .evidence = text_at(object, {"evidence"}),
            .distractors = text_at(object, {"evidence_with_distractors"})};
  if (read.id.empty()) read.id = fmt::format("line {}", line);
  read.tables = tables_of(object, read.sql);
  cases.push_back(std::move(read));
  return Done{};
}

Status read_lines(std::string_view text, std::vector<Case>& cases) {
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line).empty()) continue;
    const ParsedDocument parsed = parse_document(line, Syntax::json);
    if (!parsed.problems.empty()) {
      return Error{Code::invalid_argument,
                   fmt::format("line {}: {}", number, parsed.problems.front().message)};
    }
    if (Status added = add_case(parsed.document.root(), number, cases); !added) return added;
  }
  return Done{};
}

Status read_list(const Result<Document>& document, std::vector<Case>& cases) {
  if (!document) return document.error();
  const Json& root = document->root();
  const Json* list = root.is_object() ? value_at(root, {"cases", "questions"}) : &root;
  if (list == nullptr) return add_case(root, 1, cases);
  for (const Json& item : *list) {
    if (Status added = add_case(item, document->line_of(item), cases); !added) return added;
  }
  return Done{};
}

}  // namespace

Result<std::vector<Case>> read_cases(const std::filesystem::path& file) {
  const Result<std::string> text = read_text_file(file, most_bytes);
  if (!text) return Error{Code::usage, text.error().message};
  const std::string extension = lower_ascii(file.extension().string());
  const std::string_view first_line = trim(trim(*text).substr(0, trim(*text).find('\n')));

  std::vector<Case> cases;
  Status read = Done{};
  if (extension == ".yaml" || extension == ".yml") {
    read = read_list(parse_yaml(*text), cases);
  } else if ((extension == ".jsonl" && !first_line.starts_with('[')) ||
             (first_line.starts_with('{') && first_line.ends_with('}') &&
              first_line != trim(*text))) {
    read = read_lines(*text, cases);
  } else {
    read = read_list(parse_json_document(*text), cases);
  }
  if (read && cases.empty()) read = Error{Code::invalid_argument, "it holds no cases"};
  if (!read) return Error{Code::usage, fmt::format("{}: {}", file.string(), read.error().message)};
  return cases;
}

}  // namespace sqlore
