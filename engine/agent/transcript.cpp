#include "agent/transcript.hpp"

#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace sqlore {
namespace {

constexpr std::size_t framing_tokens = 8;  // around each message and each call
constexpr std::size_t most_answer_bytes = 1000;
constexpr std::string_view blanked = "[removed to save space]";

std::size_t tokens_of(const Message& message) {
  std::size_t tokens = framing_tokens + estimate_tokens(message.text);
  for (const ToolCall& call : message.calls) {
    tokens += framing_tokens + estimate_tokens(call.name) + estimate_tokens(call.arguments);
  }
  return tokens;
}

std::string as_said(const StoredTurn& turn) {
  std::string text = shorten(turn.answer.empty() ? "(no answer)" : turn.answer, most_answer_bytes);
  if (turn.sql.empty() || turn.status != "answered") return text;
  return fmt::format("```sql\n{}\n```\n{}", turn.sql, text);
}

}  // namespace

Transcript::Transcript(std::span<const StoredTurn> history, std::string_view question)
    : question_{Message::Role::user, std::string(question)} {
  for (const StoredTurn& turn : history) {
    history_.push_back(
        {{Message::Role::user, turn.question}, {Message::Role::assistant, as_said(turn)}});
  }
}

void Transcript::add_step(std::vector<Message> step) { steps_.push_back(std::move(step)); }

void Transcript::start_over(std::string_view advice) {
  steps_.clear();
  question_.text += fmt::format("\n{}", advice);
}

void Transcript::fit(std::size_t tokens) {
  const auto drop_oldest = [](std::vector<Exchange>& exchanges, std::size_t keep) {
    if (exchanges.size() <= keep) return false;
    exchanges.erase(exchanges.begin());
    return true;
  };
  while (this->tokens() > tokens && (drop_oldest(history_, 1) || blank_an_old_result() ||
                                     drop_oldest(steps_, 1) || drop_oldest(history_, 0))) {
  }
  if (this->tokens() <= tokens || steps_.empty()) return;

  // A call cannot be cut and stay a call, so the step is retold as text.
  std::string results;
  for (const Message& message : steps_.back() | std::views::drop(1)) results += message.text + '\n';
  steps_.back() = {{Message::Role::assistant, "(a step too long to repeat)"},
                   {Message::Role::user, cut_to_tokens("Its result: " + results, tokens * 2 / 3)}};
}

bool Transcript::blank_an_old_result() {
  for (std::size_t i = 0; i + 1 < steps_.size(); ++i) {
    for (Message& message : steps_[i]) {
      // An error is short, and without it the model would make the same mistake again.
      if (message.role != Message::Role::tool || message.failed ||
          message.text.size() <= blanked.size()) {
        continue;
      }
      message.text = blanked;
      return true;
    }
  }
  return false;
}

std::size_t Transcript::tokens() const {
  std::size_t tokens = 0;
  for (const Message& message : messages()) tokens += tokens_of(message);
  return tokens;
}

std::vector<Message> Transcript::messages() const {
  std::vector<Message> all;
  for (const Exchange& turn : history_) all.insert(all.end(), turn.begin(), turn.end());
  all.push_back(question_);
  for (Message& message : all) {
    if (asks_for_queries_ && message.role == Message::Role::user) {
      message.text.insert(0, "Write a SQL query for this question: ");
    }
  }
  for (const Exchange& step : steps_) all.insert(all.end(), step.begin(), step.end());
  return all;
}

}  // namespace sqlore
