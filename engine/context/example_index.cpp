#include "context/example_index.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t candidates = 60;
constexpr float verified_bonus = 0.05F;

// Masking may hide what tells two questions apart, so their own words count a little too.
constexpr float own_words_weight = 0.15F;

// The mask itself makes any two masked questions this much more alike.
constexpr float mask_likeness = 0.15F;

// Several phrasings of one shape that nearly match outweigh one that matches this much better.
constexpr float vote_softness = 0.03F;

std::set<std::string> topical_terms(std::string_view text) {
  const std::vector<std::string> terms = search_terms(text);
  return {terms.begin(), terms.end()};
}

// What a curator or a model wrote about the query, besides its question.
std::string about(const Query& query) {
  const auto if_new = [&](const std::string& text) { return text == query.question ? "" : text; };
  return query.origin == "turn" ? ""
                                : fmt::format("{} {}", if_new(query.name), if_new(query.summary));
}

float share_in(const std::set<std::string>& asked, const Query& query) {
  const std::set<std::string> own = topical_terms(query.question + ' ' + about(query));
  const auto shared =
      std::ranges::count_if(asked, [&](const auto& term) { return own.contains(term); });
  return static_cast<float>(shared) / static_cast<float>(std::max<std::size_t>(asked.size(), 1));
}

// A learned query yields to a verified one for the same question, which may be its correction.
void drop_corrected(std::vector<Found<Query>>& queries) {
  std::set<std::string> verified;
  for (const Found<Query>& found : queries) {
    if (found.entry->verified) verified.insert(question_key(found.entry->question));
  }
  std::erase_if(queries, [&](const Found<Query>& found) {
    return !found.entry->verified && verified.contains(question_key(found.entry->question));
  });
}

// Equal for near-duplicates. A word that the SQL supplies and the question does not, as in
// status = 'open', is no value of the question's but a part of the shape.
std::string identity_of(const Query& query) {
  std::string identity = query.connection + ' ' + shape_of(query.sql, generic_dialect());
  const std::vector<std::string> asked = value_words(query.question);
  for (const Literal& literal : literals_in(query.sql, generic_dialect())) {
    const std::vector<std::string> words = value_words(literal.value);
    const bool is_stated = std::ranges::find_first_of(asked, words) != asked.end();
    if (!is_stated && std::ranges::none_of(words, is_number)) identity += ' ' + literal.value;
  }
  return identity;
}

struct Shape {
  Found<Query> best;
  float votes = 0;
};

}  // namespace

void ExampleIndex::add(std::span<const std::shared_ptr<const Query>> queries) {
  for (const auto& query : queries) mask_.add(query->question, query->sql);
  for (const auto& query : queries) {
    const std::vector<std::string> pattern = mask_.mask(query->question);
    std::vector<std::string> terms = pattern_terms(pattern);
    for (const std::string& term : topical_terms(query->question + ' ' + about(*query))) {
      if (std::ranges::count(terms, term) == 0) terms.push_back(term);
    }
    shelf_.add(query, join(pattern, " "), terms);
  }
}

bool ExampleIndex::remove(const Query& query) {
  if (!shelf_.remove(query)) return false;
  mask_.remove(query.question, query.sql);
  return true;
}

std::vector<Found<Query>> ExampleIndex::examples(std::string_view question, const Probe& pattern,
                                                 std::size_t count,
                                                 const Shelf<Query>::Filter& filter) const {
  std::vector<Found<Query>> found = shelf_.search(pattern, std::max(candidates, count), filter);
  drop_corrected(found);

  const std::set<std::string> asked = topical_terms(question);
  const auto merit = [](const Found<Query>& query) {
    return std::pair(query.entry->verified, query.match.score + query.match.keywords);
  };
  const bool is_masked = std::ranges::count(pattern.terms, "x") > 0;
  std::vector<Shape> shapes;
  std::map<std::string, std::size_t> positions;
  for (Found<Query>& query : found) {
    query.match.keywords = share_in(asked, *query.entry);
    if (is_masked && query.match.meaning != 0) query.match.meaning -= mask_likeness;
    const auto [entry, is_new] = positions.try_emplace(identity_of(*query.entry), shapes.size());
    if (is_new) shapes.push_back({query});
    Shape& shape = shapes[entry->second];
    // Only a person's word is a vote: a model may have made the same mistake many times.
    const float vote =
        std::exp((query.match.score + own_words_weight * query.match.keywords +
                  (query.entry->verified ? verified_bonus : 0) - found.front().match.score) /
                 vote_softness);
    shape.votes = query.entry->verified ? shape.votes + vote : std::max(shape.votes, vote);
    if (merit(query) > merit(shape.best)) {
      query.match.score = std::max(query.match.score, shape.best.match.score);
      query.match.meaning = std::max(query.match.meaning, shape.best.match.meaning);
      shape.best = query;
    }
  }
  std::ranges::stable_sort(shapes, std::greater{}, &Shape::votes);
  // However well a learned query matches, the best verified one that is close comes before it.
  const auto close = std::ranges::find_if(shapes, [](const Shape& shape) {
    return shape.best.entry->verified &&
           std::max(shape.best.match.meaning, shape.best.match.keywords) >= 0.7F;
  });
  const auto learned = std::find_if(shapes.begin(), close,
                                    [](const Shape& shape) { return !shape.best.entry->verified; });
  if (close != shapes.end()) std::rotate(learned, close, close + 1);

  std::vector<Found<Query>> chosen;
  for (Shape& shape : shapes) {
    if (chosen.size() < count) chosen.push_back(std::move(shape.best));
  }
  return chosen;
}

}  // namespace sqlore
