#include "context/rule_index.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "context/names.hpp"
#include "search/phrases.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

// Up to this many rules are all given, for one that does not resemble the question may still bind.
constexpr std::size_t most_rules = 40;

// A rule that lists no tables is about those that it names.
std::set<std::string> tables_of(const Rule& rule) {
  std::set<std::string> tables;
  for (const std::string& table : rule.tables) tables.insert(bare_name(table));
  if (!tables.empty()) return tables;
  const std::vector<std::string> words = plain_words(fold_case(fmt::format(
      "{} {} {} {}", rule.named ? rule.name : "", rule.text, rule.calculation, rule.solution)));
  return {words.begin(), words.end()};
}

// "Always round to cents" binds every query, and resembles no question.
bool is_standing_order(const Rule& rule) {
  if (rule.kind == Rule::Kind::metric || !rule.tables.empty()) return false;
  const std::vector<std::string> words = split_words(rule.text);
  return has_any(words, "always|never|must|by default|unless|始 终|总 是|必 须|不 要|默 认") ||
         opens_with_any(
             words,
             "all|every|only|do not|don t|avoid|prefer|assume|treat|use|filter|match|compare|"
             "exclude|include|ignore|round|format|sort|order by|return|show|report|when asked");
}

// "Monthly Recurring Revenue (MRR)" has two.
std::vector<std::vector<std::string>> names_of(const Rule& rule) {
  std::vector<std::vector<std::string>> names;
  if (rule.kind != Rule::Kind::metric) return names;
  for (const std::string_view part : split(rule.name, '(')) {
    if (std::vector<std::string> terms = search_terms(part); !terms.empty()) {
      if (terms.size() > 3) terms.pop_back();  // a long name is known without its "Rate"
      names.push_back(std::move(terms));
    }
  }
  return names;
}

}  // namespace

std::vector<Found<Rule>> FoundRules::by_score() const {
  std::vector<Found<Rule>> all = others;
  for (const Gotcha& gotcha : gotchas) all.push_back(gotcha.found);
  sort_by_score(all);
  return all;
}

void RuleIndex::add(std::shared_ptr<const Rule> rule) {
  for (const std::string& table : tables_of(*rule)) by_table_[table].push_back(rule.get());
  for (const auto& name : names_of(*rule)) by_first_term_[name.front()].push_back(rule.get());
  if (is_standing_order(*rule)) standing_.push_back(rule.get());
  const bool name_adds = rule->named && rule->name != rule->text;
  std::string gist = name_adds ? fmt::format("{}: {}", rule->name, rule->text) : rule->text;
  const std::vector<std::string> terms = search_terms(
      fmt::format("{} {} {} {}", gist, rule->calculation, rule->solution, join(rule->tables, " ")));
  shelf_.add(std::move(rule), std::move(gist), terms);
}

bool RuleIndex::remove(const Rule& rule) {
  if (!shelf_.remove(rule)) return false;
  if (is_standing_order(rule)) std::erase(standing_, &rule);
  for (const std::string& table : tables_of(rule)) std::erase(by_table_[table], &rule);
  for (const auto& name : names_of(rule)) std::erase(by_first_term_[name.front()], &rule);
  return true;
}

std::vector<const Rule*> RuleIndex::metrics_named(std::span<const std::string> terms) const {
  const auto is_asked = [&](const std::vector<std::string>& name) {
    return !std::ranges::search(terms, name).empty();
  };
  std::vector<const Rule*> named;
  for (const std::string& term : std::set<std::string>(terms.begin(), terms.end())) {
    const auto found = by_first_term_.find(term);
    if (found == by_first_term_.end()) continue;
    for (const Rule* rule : found->second) {
      if (std::ranges::any_of(names_of(*rule), is_asked) && std::ranges::count(named, rule) == 0) {
        named.push_back(rule);
      }
    }
  }
  return named;
}

FoundRules RuleIndex::find(const Probe& probe, std::span<const std::string> tables) const {
  std::vector<const Rule*> of_tables;
  std::vector<std::size_t> ranks;
  for (std::size_t rank = 0; rank < tables.size(); ++rank) {
    const auto found = by_table_.find(fold_case(tables[rank]));
    if (found == by_table_.end()) continue;
    of_tables.insert(of_tables.end(), found->second.begin(), found->second.end());
    ranks.resize(of_tables.size(), rank);
  }

  FoundRules found{.total = shelf_.size()};
  std::unordered_set<const Rule*> listed;
  std::vector<Found<Rule>> ranked;
  const auto is_new = [&](const Found<Rule>& rule) {
    return listed.insert(rule.entry.get()).second;
  };
  for (Found<Rule>& metric : shelf_.score(probe, metrics_named(probe.terms))) {
    metric.why = "named by the question";
    if (is_new(metric)) found.others.push_back(std::move(metric));
  }
  std::vector<Found<Rule>> about = shelf_.score(probe, of_tables);
  for (std::size_t i = 0; i < about.size(); ++i) {
    about[i].why = "about " + tables[ranks[i]];
    if (about[i].entry->kind == Rule::Kind::gotcha && is_new(about[i])) {
      found.gotchas.push_back({about[i], ranks[i]});
    }
  }
  std::vector<Found<Rule>> standing = shelf_.score(probe, standing_);
  for (Found<Rule>& rule : standing) rule.why = "a standing order";

  // The best of each kind, so that no kind crowds out the others.
  const bool takes_all = shelf_.size() <= most_rules;
  std::vector<Found<Rule>> related =
      takes_all ? shelf_.score(probe, shelf_.entries()) : shelf_.search(probe, most_rules);
  std::erase_if(related,
                [&](const Found<Rule>& rule) { return !takes_all && !is_related(rule.match); });
  for (std::vector<Found<Rule>>* kind : {&standing, &about, &related}) {
    sort_by_score(*kind);
    std::size_t taken = 0;
    for (Found<Rule>& rule : *kind) {
      if (taken < most_rules && is_new(rule)) {
        ranked.push_back(std::move(rule));
        ++taken;
      }
    }
  }
  sort_by_score(ranked);
  std::ranges::move(ranked, std::back_inserter(found.others));
  return found;
}

}  // namespace sqlore
