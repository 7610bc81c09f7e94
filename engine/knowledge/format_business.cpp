#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "knowledge/formats.hpp"

namespace sqlore {
namespace {

using Kind = Rule::Kind;

const Keys metric_lists{"metrics"};
const Keys rule_lists{"business_rules", "rules"};
const Keys gotcha_lists{"common_gotchas", "gotchas"};

bool is_entry(const Json& object) {
  return has_only(object, {"name", "issue", "definition", "description", "rule", "calculation",
                           "solution", "table", "tables", "tables_affected"});
}

// For an entry that stands in none of the three lists.
std::optional<Kind> kind_by_fields(const Json& entry) {
  const auto has = [&](Keys keys) { return !text_of(entry, keys).empty(); };
  if (has({"definition", "calculation"})) return Kind::metric;
  if (has({"issue", "solution"})) return Kind::gotcha;
  if (has({"rule"}) || (has({"description"}) && is_entry(entry))) return Kind::rule;
  return std::nullopt;
}

std::string text_for(Kind kind, const Json& entry) {
  if (!entry.is_object()) return as_text(entry);
  if (kind == Kind::metric) return text_of(entry, {"definition", "description"});
  if (kind == Kind::rule) return text_of(entry, {"description", "rule", "definition"});
  return text_of(entry, {"description", "issue"});
}

void read_rule(Kind kind, const Item& item, const Reading& reading) {
  const Json& entry = item.value;
  Rule rule{
      .source = reading.source_of(entry),
      .kind = kind,
      .name = kind == Kind::gotcha ? text_of(entry, {"issue", "name"}) : text_of(entry, {"name"}),
      .text = text_for(kind, entry),
      .calculation = text_of(entry, {"calculation"}),
      .solution = text_of(entry, {"solution"}),
      .tables = names_of(entry, {"tables_affected", "table", "tables"})};
  const bool says_nothing =
      rule.name.empty() && rule.text.empty() && rule.calculation.empty() && rule.solution.empty();
  if (says_nothing && !entry.is_object()) return;
  if (says_nothing) {
    // YAML reads the sentence `- Fiscal year: starts in April` as an object.
    if (entry.size() != 1 || !entry.front().is_string() || is_entry(entry)) {
      return reading.report_missing(entry, R"("name" or "description")");
    }
    rule.text = as_text(entry);
  }
  if (rule.name.empty() && kind == Kind::metric && item.keyed) rule.name = item.label;
  rule.named = !rule.name.empty();
  if (!rule.named) {
    const std::string_view noun = name_of(kind);
    rule.name = fmt::format("{:c}{} #{}", noun[0] - 'a' + 'A', noun.substr(1), item.label);
  }
  reading.file.rules.push_back(std::move(rule));
}

// Whether `top` has any of the three lists.
bool read_lists(const Json& top, const Reading& reading) {
  bool found = false;
  for (const auto& [kind, keys] : {std::pair(Kind::metric, metric_lists),
                                   {Kind::rule, rule_lists},
                                   {Kind::gotcha, gotcha_lists}}) {
    for (const Json* list : values_of(top, keys)) {
      found = true;
      for_each_item(*list, is_entry, [&](const Item& item) { read_rule(kind, item, reading); });
    }
  }
  return found;
}

}  // namespace

void read_business(Reading& reading) {
  const Json& root = reading.document.root();
  const auto always = [](const Json&) { return true; };
  for_each_item(root, always, [&](const Item& top) {
    if (read_lists(top.value, reading)) return;
    const auto kind = top.value.is_string() ? Kind::rule : kind_by_fields(top.value);
    if (kind) return read_rule(*kind, top, reading);
    reading.report_missing(top.value, R"("metrics", "business_rules" or "common_gotchas")");
  });
}

}  // namespace sqlore
