#include "search/value_mask.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::size_t most_phrase_words = 12;

std::vector<std::string> stated_values(std::string_view question, std::string_view sql) {
  const std::vector<std::string> asked = value_words(question);
  std::vector<std::string> phrases;
  for (const Literal& literal : literals_in(sql, generic_dialect())) {
    const std::vector<std::string> words = value_words(literal.value);
    const bool says_nothing = std::ranges::all_of(
        words, [](const std::string& word) { return is_number(word) || is_filler(word); });
    if (!says_nothing && !std::ranges::search(asked, words).empty()) {
      phrases.push_back(join(words, " "));
    }
  }
  return phrases;
}

bool is_capitalised(std::string_view word) {
  return word.size() > 1 && word.front() >= 'A' && word.front() <= 'Z';
}

// The runs of two or more capitalised words inside a sentence, as in "who runs Bank of Lima".
std::vector<std::string> proper_names(std::string_view question) {
  const std::string line = one_line(question);
  const std::vector<std::string_view> words = split(line, ' ');
  std::vector<std::string> names;
  if (3 * static_cast<std::size_t>(std::ranges::count_if(words, is_capitalised)) >
      2 * words.size()) {
    return names;  // a title, in which capitals say nothing
  }
  const auto ends_clause = [&](std::size_t i) {
    return std::ispunct(static_cast<unsigned char>(words[i].back())) != 0;
  };
  for (std::size_t first = 1; first < words.size(); ++first) {
    if (!is_capitalised(words[first]) || ends_clause(first - 1)) continue;
    std::size_t last = first;
    for (std::size_t i = first + 1; i < words.size() && !ends_clause(i - 1); ++i) {
      if (is_capitalised(words[i])) {
        last = i;
      } else if (std::ranges::count(split("and of in the to for", ' '), words[i]) == 0) {
        break;
      }
    }
    if (last > first) {
      names.push_back(join(value_words({words[first].begin(), words[last].end()}), " "));
    }
    first = last;
  }
  return names;
}

// How many of the first `words` make the longest phrase that passes; 0 if none does.
template <typename Test>
std::size_t longest_phrase(std::span<const std::string> words, Test passes) {
  std::size_t longest = 0;
  std::string phrase;
  for (std::size_t i = 0; i < std::min(most_phrase_words, words.size()); ++i) {
    phrase.append(i > 0 ? " " : "").append(words[i]);
    if (passes(phrase)) longest = i + 1;
  }
  return longest;
}

}  // namespace

void ValueMask::add(std::string_view question, std::string_view sql) {
  for (const std::string& phrase : stated_values(question, sql)) ++uses_[phrase];
}

void ValueMask::remove(std::string_view question, std::string_view sql) {
  for (const std::string& phrase : stated_values(question, sql)) {
    if (--uses_[phrase] == 0) uses_.erase(phrase);
  }
}

std::vector<std::string> ValueMask::mask(std::string_view question,
                                         std::span<const ValueMatch> matches) const {
  const auto is_stated = [&](const std::string& phrase) { return uses_.contains(phrase); };
  const auto is_stored = [&](const std::string& phrase) {
    return std::ranges::any_of(matches, [&](const ValueMatch& match) {
      return match.score == 1 && match.is_only_a_value && match.words == phrase;
    });
  };
  std::vector<std::string> names = proper_names(question);
  // "Lima and Oslo" is two values.
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::all_of(split(name, ' '), [&](std::string_view word) {
      return is_filler(word) || is_number(word) || is_stated(std::string(word)) ||
             is_stored(std::string(word));
    });
  });
  const auto is_named_or_stated = [&](const std::string& phrase) {
    return is_stated(phrase) || std::ranges::count(names, phrase) > 0;
  };
  const std::vector<std::string> words = value_words(question);
  std::vector<std::string> masked;
  for (std::size_t at = 0; at < words.size();) {
    // Stored questions are masked without the database, so their kinds decide where a value ends.
    const auto rest = std::span(words).subspan(at);
    std::size_t longest = longest_phrase(rest, is_named_or_stated);
    if (longest == 0 && !matches.empty()) longest = longest_phrase(rest, is_stored);
    if (longest > 0) {
      masked.emplace_back("x");
    } else {
      masked.push_back(is_number(words[at]) ? "0" : words[at]);
    }
    at += std::max<std::size_t>(longest, 1);
  }
  return masked;
}

std::vector<std::string> pattern_terms(std::span<const std::string> masked) {
  std::vector<std::string> terms;
  terms.reserve(2 * masked.size());
  for (const std::string& word : masked) terms.push_back(stem(word));
  for (std::size_t i = 1; i < masked.size(); ++i) terms.push_back(terms[i - 1] + ' ' + terms[i]);
  return terms;
}

}  // namespace sqlore
