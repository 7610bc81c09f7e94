#include "agent/wording.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "search/phrases.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

constexpr std::string_view time_units =
    "hour|day|night|morning|week|weekend|fortnight|month|quarter|season|year|decade|fy|q|h|period|"
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday|spring|summer|autumn|fall|winter|"
    "january|february|march|april|may|june|july|august|september|october|november|december|"
    "woche|monat|quartal|jahr|semaine|moi|trimestre|annee|an|semana|mes|ano";
constexpr std::string_view pointing_in_time =
    "this|last|next|past|previous|prior|current|coming|upcoming|trailing|rolling|preceding|"
    "diese|diesen|diesem|dieses|letzte|letzten|letztes|ce|cette|este|esta";
constexpr std::string_view relative_dates =
    "today|tonight|yesterday|tomorrow|ago|ytd|mtd|qtd|ttm|year to date|month to date|"
    "quarter to date|heute|gestern|aujourd hui|hier|mois dernier|annee derniere|semaine derniere|"
    "hoy|ayer|mes pasado|ano pasado|semana pasada|今 天|今 日|昨 天|昨 日|前 天|明 天|本 周|这 周|"
    "上 周|下 周|本 月|这 个 月|上 月|上 个 月|下 个 月|本 季|上 季|上 个 季|今 年|本 年|去 年|"
    "前 年|明 年|今 月|先 月|今 週|先 週|昨 年";
// These are relative only where the SQL answers them with a date.
constexpr std::string_view loosely_relative =
    "now|current|currently|recent|recently|lately|latest|so far|to date|overdue|upcoming|expired|"
    "最 近|近|过 去|目 前|现 在|当 前";

constexpr std::string_view follow_up_openings =
    "and|but|or|now|then|also|same|ok|okay|no|yes|actually|what about|how about|what if|how many "
    "are|"
    "how many were|how many have|how many did|which have|那|再|只|还 有";
// These open a question of its own too, but not a short one.
constexpr std::string_view fragment_openings =
    "only|just|exclude|excluding|include|including|without|with|by|per|sort|sorted|in|for|since";
constexpr std::string_view back_references =
    "those|these|ones|instead|try again|as well|the above|the former|the latter|the rest|that one|"
    "that down|that by|that for|that to|of them|do the same|same for|same but|"
    "呢|它|他 们|她 们|这 些|那 些|其 中|上 述|上 面|刚 才";
// A question of only these does not say what it is about.
constexpr std::string_view bare_measures =
    "total|sum|average|mean|median|count|number|top|bottom|first|last|next|more|most|least|largest|"
    "smallest|biggest|highest|lowest|best|worst|max|min|maximum|minimum|latest|oldest|newest|one|"
    "why";
constexpr std::string_view question_openings =
    "what|which|who|when|where|why|how|list|show|give|find|count";
constexpr std::string_view pronouns = "it|its|they|them|their|he|she|him|his|her|this|that";

bool is_time_unit(std::string word) {
  if (word.ends_with('s') && word != "mes") word.pop_back();
  return has_any({&word, 1}, time_units);
}

// "last month", "this fiscal year", "the past 30 days", but not "the last day of 2020".
bool starts_relative_period(Words words) {
  if (!opens_with_any(words.first(1), pointing_in_time)) return false;
  for (std::size_t i = 1; i < std::min<std::size_t>(words.size(), 4); ++i) {
    if (is_time_unit(words[i])) return !opens_with_any(words.subspan(i + 1), "of");
    if (is_filler(words[i])) break;
  }
  return false;
}

// Whether nothing among the words before a pronoun is likely to be what it stands for.
bool lacks_a_noun(Words before, std::string_view pronoun) {
  const auto topical = std::ranges::count_if(before, [](const auto& w) { return !is_filler(w); });
  if (topical == 0) return true;
  // "orders that shipped" and "customers and their orders" stand alone; "sort them" does not.
  if (pronoun == "that") return is_filler(before.back());
  return topical == 1 && before.back() != "and" && before.back() != "with";
}

// A year, a date, or seconds since 1970.
bool is_date(const Literal& literal) {
  return std::ranges::any_of(split_words(literal.value), [](const std::string& word) {
    if (!is_number(word)) return false;
    const bool has_year = word.starts_with("19") || word.starts_with("20");
    return (has_year && word.size() >= 4 && word.size() <= 8 && word.size() % 2 == 0) ||
           ((word.size() == 10 || word.size() == 13) && word.starts_with('1'));
  });
}

bool states(Words words, std::string_view value) {
  const std::vector<std::string> parts = split_words(value);
  return !std::ranges::search(words, parts).empty();
}

}  // namespace

bool points_back(std::string_view question) {
  const std::vector<std::string> all = split_words(question);
  const Words words = all;
  const bool lacks_a_subject = std::ranges::all_of(words, [](const std::string& word) {
    return is_filler(word) || is_number(word) || has_any({&word, 1}, bare_measures);
  });
  if (lacks_a_subject || opens_with_any(words, follow_up_openings) ||
      has_any(words, back_references) ||
      (words.size() <= 5 && opens_with_any(words, fragment_openings))) {
    return true;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!has_any(words.subspan(i, 1), pronouns) || starts_relative_period(words.subspan(i))) {
      continue;
    }
    if (i + 1 == words.size() || lacks_a_noun(words.first(i), words[i])) return true;
  }
  return false;
}

bool is_a_question(std::string_view text) {
  return opens_with_any(split_words(text), question_openings) || trim(text).ends_with("？");
}

bool borrows_a_value(std::string_view question, std::string_view sql,
                     std::string_view earlier_question, std::string_view earlier_sql) {
  const std::vector<std::string> now = split_words(question);
  const std::vector<std::string> earlier = split_words(earlier_question);
  // In a fuller question, a value that both queries share is more likely a business rule's.
  const std::vector<Literal> kept =
      literals_in(search_terms(question).size() <= 2 ? earlier_sql : "", generic_dialect());
  return std::ranges::any_of(literals_in(sql, generic_dialect()), [&](const Literal& literal) {
    // A question gives the year of a date, seldom the date.
    const std::string value = is_date(literal) ? literal.value.substr(0, 4) : literal.value;
    return !states(now, value) && ((value.size() > 1 && states(earlier, value)) ||
                                   std::ranges::count(kept, literal.value, &Literal::value) > 0);
  });
}

bool has_frozen_date(std::string_view question, std::string_view sql) {
  const std::vector<std::string> all = split_words(question);
  const Words words = all;
  bool relative = has_any(words, relative_dates);
  bool may_be_relative = has_any(words, loosely_relative);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    relative = relative || starts_relative_period(words.subspan(i));
    // "90 days" and "last Christmas"
    may_be_relative = may_be_relative || (is_number(words[i]) && is_time_unit(words[i + 1])) ||
                      (has_any(words.subspan(i, 1), "last|next") && !is_time_unit(words[i + 1]) &&
                       stem(words[i + 1]) != "nam");
  }
  // "The last season" may be the newest in the data, which moves too.
  const bool moves =
      reads_clock(sql, generic_dialect()) || has_any(names_used(sql, generic_dialect()), "max");
  if (relative && !moves) return true;
  if (!relative && !may_be_relative) return false;
  return std::ranges::any_of(literals_in(sql, generic_dialect()), [&](const Literal& literal) {
    return is_date(literal) && !states(words, literal.value.substr(0, 4));
  });
}

}  // namespace sqlore
