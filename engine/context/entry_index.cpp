#include "context/entry_index.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace sqlore {
namespace {

// The gist is the prose that a question resembles. Names and SQL would blur its embedding, so they
// are found by keyword only.
struct Searchable {
  std::string gist;
  std::string more_words;
};

Searchable searchable(const Rule& rule) {
  const bool name_adds = rule.named && rule.name != rule.text;
  return {name_adds ? fmt::format("{}: {}", rule.name, rule.text) : rule.text,
          fmt::format("{} {} {}", rule.calculation, rule.solution, join(rule.tables, " "))};
}

Searchable searchable(const Query& query) {
  const auto if_new = [&](const std::string& text) { return text == query.question ? "" : text; };
  return {query.question, query.origin == "turn"
                              ? ""
                              : fmt::format("{} {}", if_new(query.name), if_new(query.summary))};
}

Searchable searchable(const Learning& learning) {
  return {fmt::format("{} {} {}", learning.question, learning.title, learning.description),
          fmt::format("{} {}", learning.error, join(learning.tables, " "))};
}

Searchable searchable(const Passage& passage) {
  return {fmt::format("{}\n{}", passage.title, passage.text)};
}

}  // namespace

template <typename Visit>
void EntryIndex::for_each_entry(const KnowledgeFile& file, Visit visit) {
  for (const Rule& rule : file.rules) visit(rules_, rule);
  for (const Query& query : file.queries) visit(queries_, query);
  for (const Learning& learning : file.learnings) visit(learnings_, learning);
  for (const Passage& passage : file.passages) visit(passages_, passage);
}

void EntryIndex::add(const std::shared_ptr<const KnowledgeFile>& file,
                     const Visibility& visibility) {
  for_each_entry(*file, [&]<typename Entry>(Shelf<Entry>& shelf, const Entry& entry) {
    if (!visibility.allows(entry)) {
      ++withheld_;
      return;
    }
    const auto [gist, more_words] = searchable(entry);
    shelf.add(std::shared_ptr<const Entry>(file, &entry), std::string(trim(gist)),
              fmt::format("{} {}", gist, more_words));
  });
}

void EntryIndex::remove(const KnowledgeFile& file) {
  for_each_entry(file, [&](auto& shelf, const auto& entry) {
    if (!shelf.remove(entry)) --withheld_;
  });
}

std::vector<HybridIndex*> EntryIndex::indexes() {
  return {&rules_.index(), &queries_.index(), &learnings_.index(), &passages_.index()};
}

}  // namespace sqlore
