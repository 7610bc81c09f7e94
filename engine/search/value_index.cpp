#include "search/value_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <map>
#include <unordered_set>

#include "base/text.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_phrase_words = 16;
constexpr std::size_t most_values_a_word = 300;  // a commoner word points to no value in particular
constexpr std::size_t most_matches_a_phrase = 4;
constexpr std::size_t most_code_bytes = 3;  // so short a value is matched exactly or not at all
constexpr float typo_credit = 0.8F;
constexpr float part_credit = 0.9F;
constexpr float least_score = 0.33F;

std::uint32_t letters_of(std::string_view word) {
  std::uint32_t letters = 0;
  for (const char c : word) letters |= 1U << (static_cast<unsigned char>(c) % 32U);
  return letters;
}

// What any question may say about numbers and time. Alone, none of it is a part of a value.
bool is_analytic(const std::string& term) {
  static const std::unordered_set<std::string> terms = [] {
    const std::vector<std::string> stems = search_terms(
        "top bottom first last next most least best worst total sum average count number amount "
        "rate share "
        "highest lowest largest smallest biggest longest shortest more less over under between "
        "before after since "
        "per not no never only new old time year quarter month week day hour minute second today "
        "revenue sales "
        "made make sold used one two three four five ten");
    return std::unordered_set(stems.begin(), stems.end());
  }();
  return terms.contains(term);
}

// A question's years and amounts would match shorter numbers by chance.
bool is_numeric_code(std::string_view word) {
  return word.size() >= 5 || (word.size() > 2 && word.front() == '0');
}

// Whether `value` stands in `question` letter for letter, as a word of its own.
bool is_quoted_in(std::string_view question, std::string_view value) {
  const auto is_edge = [&](std::size_t at) {
    return at >= question.size() || std::isalnum(static_cast<unsigned char>(question[at])) == 0;
  };
  for (std::size_t at = question.find(value, 1); at != std::string_view::npos;
       at = question.find(value, at + 1)) {
    if (is_edge(at - 1) && is_edge(at + value.size())) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> value_words(std::string_view text) {
  return split_words(replace_all(replace_all(fold_for_search(text), "'", ""), "’", ""));
}

void ValueIndex::add(std::size_t column, std::span<const std::string> values) {
  for (const std::string& text : values) {
    const std::vector<std::string> words = value_words(text);
    const bool is_code = words.size() == 1 && is_numeric_code(words[0]);
    const bool is_date_or_amount = !is_code && std::ranges::all_of(words, is_number);
    if (is_date_or_amount || words.size() > most_phrase_words) continue;
    add_spelling(column, text, words);
    if (words.size() == 2 && text.find('-') != std::string::npos && !is_number(words[1])) {
      add_spelling(column, text, std::array{words[0] + words[1]});  // Wal-Mart
    }
  }
}

void ValueIndex::add_spelling(std::size_t column, const std::string& text,
                              std::span<const std::string> words) {
  const auto id = static_cast<ValueId>(values_.size());
  values_.push_back({&text, static_cast<std::uint32_t>(column),
                     static_cast<std::uint32_t>(words_of_values_.size()),
                     static_cast<std::uint32_t>(words.size())});
  for (const std::string& word : words) {
    const auto [entry, is_new] = ids_.try_emplace(stem(word), static_cast<WordId>(holders_.size()));
    if (is_new) {
      holders_.emplace_back();
      if (!is_number(word)) {
        spellings_[word.size()].push_back({letters_of(word), entry->second, word});
      }
    }
    std::vector<ValueId>& holders = holders_[entry->second];
    if (holders.empty() || holders.back() != id) holders.push_back(id);
    words_of_values_.push_back(entry->second);
  }
}

std::span<const ValueIndex::WordId> ValueIndex::words_of(const Value& value) const {
  return std::span(words_of_values_).subspan(value.first_word, value.word_count);
}

std::vector<ValueIndex::WordId> ValueIndex::near_spellings(const std::string& word) const {
  std::vector<WordId> near;
  if (word.size() < 4 || is_number(word)) return near;
  const std::size_t edits = word.size() < 9 ? 1 : 2;
  // In a short word only a swap is a typo: one other letter makes another word.
  const int other_letters = word.size() == 4 ? 0 : 2 * static_cast<int>(edits);
  const std::uint32_t letters = letters_of(word);
  for (std::size_t size = word.size() - edits; size <= word.size() + edits; ++size) {
    const auto found = spellings_.find(size);
    if (found == spellings_.end() || size < 4) continue;
    for (const Spelling& other : found->second) {
      if (std::popcount(letters ^ other.letters) <= other_letters &&
          word.front() == other.text.front() && edit_distance(word, other.text) <= edits) {
        near.push_back(other.word);
      }
    }
  }
  return near;
}

// One question being looked up.
class ValueIndex::Search {
 public:
  Search(const ValueIndex& index, std::string_view question, const Filters& filters)
      : index_(index), question_(question), filters_(filters) {
    for (std::string& text : value_words(question)) {
      const std::string term = stem(text);
      Asked& asked = asked_.emplace_back();
      asked.is_topical = !is_filler(text) && !is_number(text) && !is_analytic(term) &&
                         !filters.is_schema_word(term);
      if (const auto found = index.ids_.find(term); found != index.ids_.end()) {
        asked.ids = {found->second};
      } else if (asked.is_topical) {
        asked.ids = index.near_spellings(text);
        asked.credit = typo_credit;
      }
      asked.text = std::move(text);
    }
  }

  std::vector<ValueMatch> run() {
    for (std::size_t at = 0; at < asked_.size(); ++at) {
      find_whole_values_from(at);
      if (asked_[at].is_topical) find_values_holding(at);
    }
    std::vector<std::pair<ValueId, Hit>> ranked(hits_.begin(), hits_.end());
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) {
      return std::pair(entry.second.score, entry.second.length);
    });

    std::vector<ValueMatch> matches;
    std::vector<Hit> kept;
    for (const auto& [id, hit] : ranked) {
      if (is_overshadowed(hit, kept)) continue;
      kept.push_back(hit);
      std::vector<std::string> words;
      for (std::size_t i = hit.at; i < hit.end(); ++i) words.push_back(asked_[i].text);
      const Value& value = index_.values_[id];
      matches.push_back({value.column, *value.text, join(words, " "), hit.score,
                         hit.length > 1 || asked_[hit.at].is_topical});
    }
    return matches;
  }

 private:
  struct Asked {
    std::string text;
    std::vector<WordId> ids;  // the word itself, or those that it may be a typo of
    float credit = 1;
    bool is_topical = false;
  };

  // A run of the question's words.
  struct Hit {
    std::size_t at = 0;
    std::size_t length = 0;
    float score = 0;
    [[nodiscard]] std::size_t end() const { return at + length; }
  };

  static bool is_overshadowed(const Hit& hit, std::span<const Hit> better) {
    std::size_t rivals = 0;
    for (const Hit& other : better) {
      if (other.at > hit.at || other.end() < hit.end()) continue;
      if (other.length > hit.length || (other.score == 1 && hit.score < 1)) return true;
      ++rivals;
    }
    // The same whole value is often in a key and in each column that refers to it.
    return rivals >= (hit.score == 1 ? 3 : 1) * most_matches_a_phrase;
  }

  void record(ValueId id, const Hit& hit) {
    if (hit.score < least_score || !filters_.wants_column(index_.values_[id].column)) return;
    Hit& best = hits_[id];
    if (hit.score > best.score) best = hit;
  }

  // The codes 'IN', 'NO' and 'NAM' are not meant by the words "in", "no" and "name".
  static bool is_telling(std::span<const Asked> run, std::string_view value) {
    const Asked& first = run.front();
    if (run.size() == 1 && value.size() <= most_code_bytes) {
      return first.is_topical && first.text.size() > 1 && first.text == fold_for_search(value);
    }
    return std::ranges::any_of(run, [](const Asked& asked) { return !is_filler(asked.text); });
  }

  void find_whole_values_from(std::size_t at) {
    if (asked_[at].ids.empty()) return;
    const auto is_word = [](const Asked& asked, WordId word) {
      return asked.credit == 1 && !asked.ids.empty() && asked.ids.front() == word;
    };
    for (const ValueId id : index_.holders_[asked_[at].ids.front()]) {
      const Value& value = index_.values_[id];
      const auto run = std::span(asked_).subspan(
          at, std::min<std::size_t>(value.word_count, asked_.size() - at));
      if (!std::ranges::equal(run, index_.words_of(value), is_word)) continue;
      if (is_telling(run, *value.text) ||
          (*value.text != lower_ascii(*value.text) && is_quoted_in(question_, *value.text))) {
        record(id, {at, run.size(), 1});
      }
    }
  }

  void find_values_holding(std::size_t at) {
    for (const WordId word : asked_[at].ids) {
      const std::vector<ValueId>& holders = index_.holders_[word];
      if (holders.size() > most_values_a_word) continue;
      for (const ValueId id : holders) {
        if (index_.values_[id].text->size() <= most_code_bytes) continue;
        const std::span<const WordId> words = index_.words_of(index_.values_[id]);
        record(id, align(at, words,
                         static_cast<std::size_t>(std::ranges::find(words, word) - words.begin())));
      }
    }
  }

  // Grows the run on which the question's word `at` and the value's word `in_value` agree. Its
  // score is the share of the value that it covers, rare words counting more.
  [[nodiscard]] Hit align(std::size_t at, std::span<const WordId> words,
                          std::size_t in_value) const {
    const auto agree = [&](std::size_t i, std::size_t j) {
      return i < asked_.size() && j < words.size() &&
             std::ranges::count(asked_[i].ids, words[j]) > 0;
    };
    for (; agree(at - 1, in_value - 1); --at) --in_value;
    Hit hit{at};
    float covered = 0;
    for (; agree(hit.end(), in_value + hit.length); ++hit.length) {
      covered += asked_[hit.end()].credit * weight_of(words[in_value + hit.length]);
    }
    if (hit.length == 1 && decode_utf8(asked_[at].text).size() < 3) return {};
    float whole = 0;
    for (const WordId word : words) whole += weight_of(word);
    hit.score = part_credit * covered / whole;
    // A long name is known by its first word, if that is rare, or by several in a row.
    const bool is_rare = index_.holders_[words[in_value]].size() <= most_matches_a_phrase;
    const bool names_it = hit.length > 2 || (in_value == 0 && is_rare);
    if (names_it && asked_[at].credit == 1) hit.score = std::max(hit.score, least_score);
    return hit;
  }

  [[nodiscard]] float weight_of(WordId word) const {
    const auto holders = static_cast<float>(index_.holders_[word].size());
    return 1 / std::log(2 + holders);
  }

  const ValueIndex& index_;
  std::string_view question_;
  const Filters& filters_;
  std::vector<Asked> asked_;
  std::map<ValueId, Hit> hits_;
};

std::vector<ValueMatch> ValueIndex::find(std::string_view question, const Filters& filters) const {
  if (values_.empty()) return {};
  return Search(*this, question, filters).run();
}

}  // namespace sqlore
