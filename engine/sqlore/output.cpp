#include "sqlore/output.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace sqlore {
namespace {

double rounded(double value) { return std::round(value * 1000) / 1000; }

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <typename Items, typename Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json error_json(const std::optional<Error>& error) {
  if (!error) return nullptr;
  return {{"code", name_of(error->code)},
          {"message", error->describe()},
          {"candidates", error->candidates}};
}

void add_rows(const Rows& rows, Json& json) {
  json["columns"] = list_of(rows.columns, [](const ResultColumn& column) {
    return Json{{"name", column.name}, {"type", column.type}};
  });
  json["rows"] = list_of(rows.rows, [](const Row& row) {
    return list_of(row, [](const Cell& cell) { return to_json(cell); });
  });
  json["row_count"] = rows.rows.size();
  json["truncated"] = rows.truncated;
}

Json saved_json(const Saved& saved) {
  return {{"id", saved.id}, {"kind", saved.kind}, {"file", saved.file}};
}

Json with_reason(Json json, const Reason& reason) {
  json["score"] = rounded(reason.score);
  json["why"] = reason.why;
  json["tokens"] = reason.tokens;
  return json;
}

Json entry_json(const Rule& rule) {
  return {{"kind", name_of(rule.kind)},      {"name", rule.name},         {"text", rule.text},
          {"calculation", rule.calculation}, {"solution", rule.solution}, {"tables", rule.tables}};
}

Json entry_json(const Query& query) {
  return {{"name", query.name},
          {"question", query.question},
          {"sql", query.sql},
          {"verified", query.verified},
          {"connection", text_or_null(query.connection)}};
}

Json entry_json(const Learning& learning) {
  return {{"title", learning.title},
          {"description", learning.description},
          {"category", learning.category},
          {"failed_sql", text_or_null(learning.failed_sql)},
          {"error", text_or_null(learning.error)},
          {"sql", text_or_null(learning.sql)},
          {"tables", learning.tables}};
}

Json entry_json(const Passage& passage) {
  return {{"title", passage.title}, {"text", passage.text}};
}

template <typename Entry>
Json layer_json(const std::vector<Chosen<Entry>>& layer) {
  return list_of(layer, [](const Chosen<Entry>& chosen) {
    Json json = entry_json(*chosen.entry);
    json["id"] = chosen.entry->source.id;
    json["file"] = chosen.entry->source.file;
    return with_reason(std::move(json), chosen.reason);
  });
}

}  // namespace

Json to_json(const Answer& answer) {
  Json json{{"status", name_of(answer.outcome)},
            {"turn", answer.turn},
            {"conversation", answer.conversation},
            {"source", text_or_null(name_of(answer.origin))},
            {"answer", answer.text},
            {"sql", text_or_null(answer.sql)},
            {"connection", text_or_null(answer.connection)}};
  const Rows none;
  add_rows(answer.rows ? *answer.rows : none, json);
  json["error"] = error_json(answer.error);
  json["notes"] = answer.notes;
  json["verified"] =
      answer.verified ? Json{{"id", answer.verified->id}, {"file", answer.verified->file}} : Json();
  json["attempts"] = list_of(answer.attempts, [](const Attempt& attempt) {
    return Json{{"sql", attempt.sql}, {"error", error_json(attempt.error)}};
  });
  json["model_calls"] = answer.model_calls;
  json["learned"] = list_of(answer.learned, saved_json);
  json["usage"] = {{"prompt_tokens", answer.usage.prompt_tokens},
                   {"completion_tokens", answer.usage.completion_tokens},
                   {"cache_read_input_tokens", answer.usage.cache_read_input_tokens},
                   {"cache_write_input_tokens", answer.usage.cache_write_input_tokens},
                   {"thought_tokens", answer.usage.thought_tokens}};
  json["elapsed_ms"] = rounded(answer.timings.total.count());
  json["timings"] = {{"retrieval", rounded(answer.timings.retrieval.count())},
                     {"model", rounded(answer.timings.model.count())},
                     {"database", rounded(answer.timings.database.count())}};
  return json;
}

Json to_json(const Context& context, Milliseconds elapsed) {
  const auto table_json = [](const ChosenTable& chosen) {
    return with_reason({{"connection", chosen.table->connection}, {"name", chosen.table->name}},
                       chosen.reason);
  };
  const auto value_json = [](const FoundValue& found) {
    return Json{{"connection", found.table->connection},
                {"table", found.table->name},
                {"column", found.column},
                {"value", found.match.value},
                {"matched", found.match.words},
                {"score", rounded(found.match.score)}};
  };
  const auto left_out_json = [](const LeftOut& group) {
    return Json{
        {"layer", group.layer}, {"why", group.why}, {"count", group.count}, {"names", group.names}};
  };
  return {{"status", "ok"},
          {"schema", context.whole_schema ? "whole" : "relevant"},
          {"search", context.by_meaning ? "hybrid" : "keywords"},
          {"tables", list_of(context.tables, table_json)},
          {"rules", layer_json(context.rules)},
          {"queries", layer_json(context.queries)},
          {"learnings", layer_json(context.learnings)},
          {"values", list_of(context.values, value_json)},
          {"documents", layer_json(context.documents)},
          {"tools", context.tools},
          {"left_out", list_of(context.left_out, left_out_json)},
          {"prompt", context.prompt.whole()},
          {"tokens", context.tokens},
          {"budget", context.budget},
          {"elapsed_ms", rounded(elapsed.count())}};
}

Json to_json(const Result<SqlResult>& result, std::string_view asked_sql) {
  if (!result) {
    Json json = failure_json(result.error());
    json["sql"] = asked_sql;
    add_rows({}, json);
    return json;
  }
  Json json{{"status", "ok"},
            {"sql", result->sql},
            {"connection", result->connection},
            {"repairs", result->repairs}};
  add_rows(result->rows, json);
  json["error"] = nullptr;
  return json;
}

Json to_json(std::span<const SearchHit> hits) {
  const auto hit_json = [](const SearchHit& hit) {
    return Json{{"kind", hit.kind},
                {"id", hit.source.id},
                {"file", text_or_null(hit.source.file)},
                {"title", hit.title},
                {"score", rounded(hit.score)}};
  };
  return {{"status", "ok"}, {"hits", list_of(hits, hit_json)}};
}

Json to_json(const Snapshot& snapshot) {
  const Counts counts = snapshot.counts();
  const auto problem_json = [](const Problem& problem) {
    return Json{{"file", problem.file}, {"line", problem.line}, {"message", problem.message}};
  };
  return {{"status", "ok"},
          {"counts",
           {{"tables", counts.tables},
            {"columns", counts.columns},
            {"rules", counts.rules},
            {"queries", counts.queries},
            {"learned", counts.learned},
            {"learnings", counts.learnings},
            {"documents", counts.documents}}},
          {"problems", list_of(snapshot.problems(), problem_json)}};
}

Json to_json(const Taught& taught) {
  Json json{{"status", "ok"}};
  json.update(saved_json(taught.saved));
  json["notes"] = taught.notes;
  return json;
}

Json failure_json(const Error& error) {
  return {{"status", is_refusal(error.code) ? "refused" : "error"}, {"error", error_json(error)}};
}

}  // namespace sqlore
