#include "agent/wording.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "search/words.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

// Phrases are divided by "|" and written as split_words gives them.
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
    "and|but|or|now|then|also|only|just|same|ok|okay|no|yes|actually|what about|how about|what if|"
    "exclude|excluding|include|including|without|with|by|per|sort|sorted|why|那|再|只|还 有";
constexpr std::string_view back_references =
    "those|these|ones|instead|again|as well|the above|the former|the latter|the rest|that one|"
    "that down|that by|that for|that to|of them|do the same|same for|same but|呢|它|他 们|她 们|这 "
    "些|那 些|其 中|上 述|上 面|刚 才";
constexpr std::string_view pronouns = "it|its|they|them|their|he|she|him|his|her|this|that";

using Words = std::span<const std::string>;

std::string spaced(Words words) { return ' ' + join(words, " ") + ' '; }

bool has_any(Words words, std::string_view phrases) {
  const std::string text = spaced(words);
  return std::ranges::any_of(split(phrases, '|'), [&](std::string_view phrase) {
    return text.find(' ' + std::string(phrase) + ' ') != std::string::npos;
  });
}

bool opens_with_any(Words words, std::string_view phrases) {
  const std::string text = spaced(words);
  return std::ranges::any_of(split(phrases, '|'), [&](std::string_view phrase) {
    return text.starts_with(' ' + std::string(phrase) + ' ');
  });
}

// "last month", "this fiscal year", "the past 30 days", but not "the last day of 2020".
bool starts_relative_period(Words words) {
  if (!opens_with_any(words.first(1), pointing_in_time)) return false;
  for (std::size_t i = 1; i < std::min<std::size_t>(words.size(), 4); ++i) {
    std::string unit = words[i];
    if (unit.ends_with('s') && unit != "mes") unit.pop_back();
    if (has_any({&unit, 1}, time_units)) return !opens_with_any(words.subspan(i + 1), "of");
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

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

// A year, a date, or seconds since 1970.
bool is_date(const Literal& literal) {
  return std::ranges::any_of(split_words(literal.value), [](const std::string& word) {
    if (!std::ranges::all_of(word, is_digit)) return false;
    const bool has_year = word.starts_with("19") || word.starts_with("20");
    return (has_year && word.size() >= 4 && word.size() <= 8 && word.size() % 2 == 0) ||
           ((word.size() == 10 || word.size() == 13) && word.starts_with('1'));
  });
}

bool states(Words words, std::string_view value) {
  const std::vector<std::string> parts = split_words(value);
  return !parts.empty() && spaced(words).find(spaced(parts)) != std::string::npos;
}

}  // namespace

bool points_back(std::string_view question) {
  const std::vector<std::string> all = split_words(question);
  const Words words = all;
  if (words.empty() || opens_with_any(words, follow_up_openings) ||
      has_any(words, back_references)) {
    return true;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!has_any(words.subspan(i, 1), pronouns) || starts_relative_period(words.subspan(i)))
      continue;
    if (i + 1 == words.size() || lacks_a_noun(words.first(i), words[i])) return true;
  }
  return false;
}

bool borrows_a_value(std::string_view question, std::string_view earlier_question,
                     std::string_view sql) {
  const std::vector<std::string> now = split_words(question);
  const std::vector<std::string> earlier = split_words(earlier_question);
  return std::ranges::any_of(literals_in(sql, generic_dialect()), [&](const Literal& literal) {
    // A question gives the year of a date, seldom the date.
    const std::string value = is_date(literal) ? literal.value.substr(0, 4) : literal.value;
    return value.size() > 1 && states(earlier, value) && !states(now, value);
  });
}

bool has_frozen_date(std::string_view question, std::string_view sql) {
  const std::vector<std::string> all = split_words(question);
  const Words words = all;
  bool relative = has_any(words, relative_dates);
  for (std::size_t i = 0; i < words.size(); ++i) {
    relative = relative || starts_relative_period(words.subspan(i));
  }
  if (relative && !reads_clock(sql, generic_dialect())) return true;
  if (!relative && !has_any(words, loosely_relative)) return false;
  return std::ranges::any_of(literals_in(sql, generic_dialect()), [&](const Literal& literal) {
    return is_date(literal) && !states(words, literal.value.substr(0, 4));
  });
}

}  // namespace sqlore
