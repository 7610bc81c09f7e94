// Queries and learnings: the entries that the engine writes as well as reads.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "knowledge/category.hpp"
#include "knowledge/formats.hpp"

namespace sqlore {
namespace {

constexpr std::size_t max_title_bytes = 100;

// SqlAgent's export keeps the circumstances of a learning under "metadata".
void read_metadata(const Json& metadata, Learning& learning) {
  if (learning.question.empty()) learning.question = text_of(metadata, {"original_question"});
  if (learning.error.empty()) learning.error = text_of(metadata, {"error_message"});
  if (learning.tables.empty()) learning.tables = names_of(metadata, {"tables"});
  if (text_of(metadata, {"source"}) != "auto_learned") return;
  if (learning.origin.empty()) learning.origin = "import";
  if (learning.failed_sql.empty()) learning.failed_sql.swap(learning.sql);
}

using Members = std::initializer_list<std::pair<const char*, Json>>;

std::string file_of(Members members) {
  Json object{{"version", format_version}};
  for (const auto& [key, value] : members) {
    const bool is_blank =
        value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty();
    if (!is_blank) object[key] = value;
  }
  return dump(object, 2) + '\n';
}

}  // namespace

void read_queries(Reading& reading) {
  reading.versioned = true;
  reading.for_each_entry(
      {"patterns", "queries"}, {"sql", "query", "question"}, [&](const Item& item) {
        const Json& entry = item.value;
        const bool by_model = equals_ignoring_case(text_of(entry, {"type"}), "validated_query");
        Query query{.source = reading.source_of(entry),
                    .verified = !by_model,
                    .connection = text_of(entry, {"connection"}),
                    .name = text_of(entry, {"name"}),
                    .question = text_of(entry, {"question"}),
                    .sql = entry.is_object() ? text_of(entry, {"sql", "query"}) : as_text(entry),
                    .summary = text_of(entry, {"summary", "description"}),
                    .notes = text_of(entry, {"data_quality_notes", "notes"}),
                    .tables = names_of(entry, {"tables_used", "tables"}),
                    .origin = by_model ? "model" : text_of(entry, {"origin"})};
        if (query.name.empty()) query.name = item.keyed ? trim(item.label) : query.question;
        if (query.question.empty()) query.question = query.name;
        if (query.question.empty()) return reading.report_missing(entry, R"("question" or "name")");
        reading.file.queries.push_back(std::move(query));
        reading.nodes.push_back(&entry);
      });
}

void read_learnings(Reading& reading) {
  reading.versioned = true;
  reading.for_each_entry({"learnings"}, {"description", "learning"}, [&](const Item& item) {
    const Json& entry = item.value;
    Learning learning{.source = reading.source_of(entry),
                      .connection = text_of(entry, {"connection"}),
                      .title = text_of(entry, {"title"}),
                      .description = entry.is_object() ? text_of(entry, {"description", "learning"})
                                                       : as_text(entry),
                      .category = lower_ascii(text_of(entry, {"category"})),
                      .question = text_of(entry, {"question"}),
                      .failed_sql = text_of(entry, {"failed_sql"}),
                      .error = text_of(entry, {"error"}),
                      .sql = text_of(entry, {"sql"}),
                      .tables = names_of(entry, {"tables", "tables_used"}),
                      .origin = text_of(entry, {"origin"})};
    if (learning.description.empty()) return reading.report_missing(entry, R"("description")");
    for (const Json* metadata : values_of(entry, {"metadata"})) read_metadata(*metadata, learning);
    if (learning.title.empty()) {
      learning.title =
          shorten(one_line(item.keyed ? item.label : learning.description), max_title_bytes);
    }
    if (learning.category.empty()) learning.category = category_of(learning.error);
    reading.file.learnings.push_back(std::move(learning));
    reading.nodes.push_back(&entry);
  });
}

std::string to_file(const Query& query) {
  return file_of({{"name", query.name},
                  {"question", query.question},
                  {"connection", query.connection},
                  {"sql", query.sql},
                  {"summary", query.summary},
                  {"tables_used", query.tables},
                  {"data_quality_notes", query.notes},
                  {"origin", query.origin}});
}

std::string to_file(const Learning& learning) {
  return file_of({{"title", learning.title},
                  {"description", learning.description},
                  {"category", learning.category},
                  {"question", learning.question},
                  {"connection", learning.connection},
                  {"failed_sql", learning.failed_sql},
                  {"error", learning.error},
                  {"sql", learning.sql},
                  {"tables", learning.tables},
                  {"origin", learning.origin}});
}

}  // namespace sqlore
