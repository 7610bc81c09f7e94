#include "agent/reply_intent.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "search/phrases.hpp"
#include "search/words.hpp"

namespace sqlore {
namespace {

constexpr std::string_view doubts =
    "you mean|clarify|specify|more specific|ambiguous|vague|unclear|need more|you referring|"
    "指 的 是|请 问|请 说 明|请 明 确";
constexpr std::string_view requests =
    "please clarify|please specify|please tell|please say|please be more";
constexpr std::string_view offers =
    "anything else|would you like|do you want|want me|shall i|should i|can i help|need anything|"
    "还 需 要|还 有 什 么";
constexpr std::string_view surrenders =
    "cannot answer|can t answer|unable to answer|not able to answer|could not answer|couldn t "
    "answer|"
    "cannot be answered|cannot determine|can t determine|unable to determine|cannot be determined|"
    "have no access|not have access|t have access|cannot access|can t access|give up|gave up|"
    "无 法 回 答|无 法 确 定|无 权";
constexpr std::string_view suggestions =
    "you could|you can also|you might|you may also|if you want|if you would|if you d|if you need|"
    "alternatively|to see|for more|也 可 以|如 果";

struct Sentence {
  std::vector<std::string> words;
  bool is_question = false;
};

// A question mark inside quotes ends no sentence: the model is only repeating something.
std::vector<Sentence> sentences_in(std::string_view text) {
  constexpr std::array<std::string_view, 8> ends{"? ", "？", "؟", ". ", "! ", "。", "！", "\n"};
  constexpr std::size_t question_ends = 3;
  std::string spaced;
  for (const char c : text) {
    if (c == '\n') spaced += ' ';
    if (c != '*') spaced += c;
  }
  spaced += " \n";

  std::vector<Sentence> sentences;
  std::size_t start = 0;
  for (std::size_t at = 0; at < spaced.size(); ++at) {
    const std::string_view rest = std::string_view(spaced).substr(at);
    const auto end =
        std::ranges::find_if(ends, [&](std::string_view mark) { return rest.starts_with(mark); });
    if (end == ends.end()) continue;
    Sentence sentence{split_words(std::string_view(spaced).substr(start, at - start)),
                      end < ends.begin() + question_ends};
    if (!sentence.words.empty()) sentences.push_back(std::move(sentence));
    start = at;
  }
  return sentences;
}

}  // namespace

bool asks_back(std::string_view reply, bool tried_queries) {
  const std::vector<Sentence> sentences = sentences_in(reply);
  const std::vector<std::string> words = split_words(reply);
  if (std::ranges::none_of(sentences, &Sentence::is_question)) {
    return !tried_queries && has_any(words, requests);
  }
  if (has_any(words, doubts) || std::ranges::all_of(sentences, &Sentence::is_question)) return true;
  return !tried_queries && std::ranges::any_of(sentences, [&](const Sentence& sentence) {
    return sentence.is_question &&
           (&sentence == &sentences.front() || !opens_with_any(sentence.words, offers));
  });
}

bool gives_up(std::string_view reply) {
  // Further on, it is a caveat to an answer.
  const std::vector<Sentence> sentences = sentences_in(reply);
  return !sentences.empty() && has_any(sentences.front().words, surrenders);
}

bool only_suggests_sql(std::string_view reply) {
  const std::size_t closing = reply.rfind("```");
  const std::size_t opening = closing == 0 ? 0 : reply.rfind("```", closing - 1);
  const std::vector<Sentence> before = sentences_in(reply.substr(0, std::min(opening, closing)));
  return before.size() > 1 && has_any(before.back().words, suggestions);
}

}  // namespace sqlore
