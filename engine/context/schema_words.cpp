#include "context/schema_words.hpp"

#include <algorithm>
#include <set>

#include "search/words.hpp"

namespace sqlore {
namespace {

// A description need not be quoted whole to be meant.
constexpr std::size_t most_terms_to_match = 3;

constexpr std::size_t least_part_bytes = 5;
constexpr std::size_t most_glued_bytes = 40;

std::set<std::string> pairs_of(std::span<const std::string> terms) {
  std::set<std::string> pairs;
  for (std::size_t i = 1; i < terms.size(); ++i) pairs.insert(terms[i - 1] + ' ' + terms[i]);
  return pairs;
}

void add_hit(const Clue::Hit& hit, Clue& clue) {
  if (clue.hits.empty() || clue.hits.back().table != hit.table) return clue.hits.push_back(hit);
  Clue::Hit& known = clue.hits.back();
  known = {hit.table, std::max(known.strength, hit.strength), known.is_own || hit.is_own};
}

}  // namespace

SchemaWords::SchemaWords(const Schema& schema) {
  for (std::uint32_t position = 0; position < schema.tables().size(); ++position) {
    const KnownTable& table = schema.tables()[position];
    add(table.name, {position});
    add(table.comment, {.table = position, .is_name = false});
    for (const std::string& use : table.use_cases) add(use, {.table = position, .is_name = false});
    for (const Column& column : table.columns) {
      const bool is_own = std::ranges::count(table.joins, column.name, &Join::column) == 0;
      add(column.name, {.table = position, .is_own = is_own});
      add(column.comment, {.table = position, .is_own = is_own, .is_name = false});
    }
  }
}

void SchemaWords::add(std::string_view text, Label label) {
  const std::vector<std::string> terms = search_terms(text);
  if (terms.empty()) return;
  std::set<std::string> keys(terms.begin(), terms.end());
  label.length = static_cast<std::uint8_t>(std::min(keys.size(), most_terms_to_match));
  keys.merge(pairs_of(terms));
  for (const std::string& key : keys) {
    labels_with_[key].push_back(static_cast<std::uint32_t>(labels_.size()));
  }
  labels_.push_back(label);
  if (label.is_name) add_parts(text, label);
}

// Nothing marks the words of `salesorderline`, so each start and end of a long word may be one.
void SchemaWords::add_parts(std::string_view name, Label label) {
  std::set<std::string> parts;
  for (const std::string& word : split_words(name)) {
    if (word.size() > most_glued_bytes) continue;
    for (std::size_t size = least_part_bytes; size + 2 <= word.size(); ++size) {
      parts.insert({stem(word.substr(0, size)), stem(word.substr(word.size() - size))});
    }
  }
  for (const std::string& term : search_terms(name)) parts.erase(term);
  if (parts.empty()) return;
  for (const std::string& part : parts) {
    labels_with_[part].push_back(static_cast<std::uint32_t>(labels_.size()));
  }
  labels_.push_back({.table = label.table, .length = 2, .is_own = label.is_own, .is_name = false});
}

std::vector<Clue> SchemaWords::words(std::span<const std::string> terms) const {
  static const std::vector<std::uint32_t> nowhere;
  std::vector<Clue> clues;
  std::vector<const std::vector<std::uint32_t>*> holders;
  std::vector<std::uint16_t> matched(labels_.size());
  for (const std::string& term : std::set<std::string>(terms.begin(), terms.end())) {
    // The 2024 of sales_2024 tells tables apart; the 2 of line_2 and other numbers do not.
    if (is_number(term) && (term.size() < 3 || !is_in_a_name(term))) continue;
    const auto found = labels_with_.find(term);
    clues.push_back({term});
    holders.push_back(found == labels_with_.end() ? &nowhere : &found->second);
    for (const std::uint32_t label : *holders.back()) ++matched[label];
  }
  for (std::size_t i = 0; i < clues.size(); ++i) {
    for (const std::uint32_t position : *holders[i]) {
      const Label& label = labels_[position];
      const float share = static_cast<float>(matched[position]) / static_cast<float>(label.length);
      add_hit({label.table, std::min(1.0F, share), label.is_own}, clues[i]);
    }
  }
  return clues;
}

std::vector<Clue> SchemaWords::pairs(std::span<const std::string> terms) const {
  std::vector<Clue> clues;
  for (const std::string& pair : pairs_of(terms)) {
    const auto found = labels_with_.find(pair);
    if (found == labels_with_.end()) continue;
    Clue& clue = clues.emplace_back(pair);
    for (const std::uint32_t label : found->second) add_hit({labels_[label].table, 1}, clue);
  }
  return clues;
}

bool SchemaWords::is_in_a_name(const std::string& term) const {
  const auto found = labels_with_.find(term);
  return found != labels_with_.end() &&
         std::ranges::any_of(found->second, [&](std::uint32_t at) { return labels_[at].is_name; });
}

}  // namespace sqlore
