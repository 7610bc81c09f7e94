#include "agent/agent.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "agent/builtin_tools.hpp"
#include "agent/loop.hpp"
#include "agent/verified.hpp"
#include "agent/wording.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace sqlore {
namespace {

using Outcome = Answer::Outcome;

constexpr std::size_t most_question_characters = 10'000;

// The question together with the earlier ones that it cannot be understood without.
std::string standing_alone(std::string_view question, std::string_view sql,
                           std::span<const StoredTurn> history) {
  if (history.empty()) return std::string(question);
  const StoredTurn& last = history.back();
  const std::string earlier =
      standing_alone(last.question, last.sql, history.first(history.size() - 1));
  const bool answers_a_question =
      last.status == name_of(Outcome::needs_clarification) && !is_a_question(question);
  const bool leans = answers_a_question || points_back(question) ||
                     borrows_a_value(question, sql, earlier, last.sql);
  return leans ? fmt::format("{} Follow-up: {}", earlier, question) : std::string(question);
}

std::vector<Tool> with_custom(std::vector<Tool> tools, std::span<const Tool> custom) {
  tools.insert(tools.end(), custom.begin(), custom.end());
  return tools;
}

}  // namespace

Status check_question(std::string_view question) {
  if (trim(question).empty()) return Error{Code::usage, "the question is empty"};
  if (question.size() > 4 * most_question_characters ||
      decode_utf8(question).size() > most_question_characters) {
    return Error{Code::too_large, fmt::format("the question is longer than {} characters",
                                              most_question_characters)};
  }
  return Done{};
}

struct Agent::Turn {
  const Question& question;
  const OnEvent& on_event;
  std::stop_token stop;
  Answer answer;
  std::vector<StoredTurn> history;
};

Agent::Agent(AgentSettings settings, AgentParts parts)
    : settings_(std::move(settings)),
      parts_(parts),
      model_takes_tools_(!settings_.model || settings_.model->tools) {}

Answer Agent::ask(const Question& question, const OnEvent& on_event, const std::stop_token& stop) {
  const OnEvent ignore = [](const Event&) {};
  Turn turn{question, on_event ? on_event : ignore, stop};
  Answer& answer = turn.answer;
  answer.turn = random_id();
  answer.conversation = question.conversation.empty() ? random_id() : question.conversation;

  const Status taken = timed(answer.timings.total, [&] { return take_turn(turn); });
  if (!taken) {
    answer.outcome = taken.error().code == Code::no_model ? Outcome::no_answer : Outcome::error;
    answer.error = taken.error();
  }
  if (answer.text.empty() && answer.error) answer.text = answer.error->describe();
  if (answer.outcome != Outcome::error) record(turn);
  return std::move(turn.answer);
}

Status Agent::take_turn(Turn& turn) {
  const Question& question = turn.question;
  if (Status valid = check_question(question.text); !valid) return valid;
  const auto databases = parts_.connections.select(question.connection);
  if (!databases) return databases.error();
  if (databases->size() == 1) {
    if (const auto catalog = databases->front()->catalog(); !catalog) return catalog.error();
    parts_.retriever.report_rule_problems(*databases->front());
  }
  if (!question.conversation.empty()) {
    auto history = parts_.conversations.history(question.conversation, settings_.history_turns);
    if (!history) return history.error();
    turn.history = *std::move(history);
  }
  if (answer_from_verified(turn)) return Done{};
  if (turn.stop.stop_requested()) return Error{Code::cancelled, "cancelled"};
  return answer_from_model(turn);
}

bool Agent::answer_from_verified(Turn& turn) {
  const Question& question = turn.question;
  Answer& answer = turn.answer;

  std::shared_ptr<const Snapshot> snapshot;
  const VerifiedMatch match = timed(answer.timings.retrieval, [&] {
    snapshot = parts_.retriever.snapshot();
    return find_verified(question.text, *snapshot, parts_.connections, question.connection);
  });
  if (!match.declined.empty()) answer.notes.push_back(match.declined);
  if (match.query == nullptr) return false;
  if (!turn.history.empty() && points_back(question.text)) {
    answer.notes.push_back(
        fmt::format("The verified query in {} was not used, as the question seems to "
                    "lean on the conversation. Start a new one to use it.",
                    match.query->source.file));
    return false;
  }

  const OnEvent quiet = [](const Event&) {};
  Workbench workbench(parts_.connections, match.connection, settings_.view, answer, quiet,
                      turn.stop);
  const Result<Success> ran = workbench.try_out({}, match.query->sql);
  if (!ran) {
    answer.notes.push_back(fmt::format("The verified query in {} failed: {}",
                                       match.query->source.file, ran.error().describe()));
    return false;
  }
  present(*ran, answer);
  answer.outcome = Outcome::answered;
  answer.origin = Answer::Origin::verified;
  answer.verified = match.query->source;
  answer.text = summary_of(ran->rows);
  return true;
}

Status Agent::answer_from_model(Turn& turn) {
  const Question& question = turn.question;
  Answer& answer = turn.answer;
  const Result<ChatModel*> chat = model();
  if (!chat) return chat.error();
  answer.origin = Answer::Origin::model;

  // A follow-up needs the tables of what it follows.
  const Result<Retrieved> found = timed(answer.timings.retrieval, [&] {
    return parts_.retriever.retrieve(retrieval_for(standing_alone(question.text, {}, turn.history),
                                                   question.connection, settings_.context),
                                     turn.stop);
  });
  if (!found) return found.error();
  const Visibility& visibility = found->schema->visibility();

  std::vector<StoredTurn> history = turn.history;
  std::erase_if(history, [&](const StoredTurn& past) {
    return !visibility.allows(Query{.connection = past.connection, .sql = past.sql});
  });
  // An earlier answer may quote values that may not be sent, or that have been hidden since.
  for (StoredTurn& past : history) {
    const bool asked_back = past.status == name_of(Outcome::needs_clarification);
    if (past.rules != rules_hash_ || (!settings_.context.send_values && !asked_back)) {
      past.answer = "(shown to the user)";
    }
  }
  Workbench workbench(parts_.connections, question.connection, settings_.view, answer,
                      turn.on_event, turn.stop);
  ViewLimits view = settings_.view;
  Lessons proposed;
  const std::vector<Tool> tools =
      with_custom(builtin_tools({workbench, parts_.retriever, *found, view,
                                 settings_.learn ? &proposed : nullptr}),
                  parts_.custom_tools);
  RequestBuilder requests(parts_.builder, *found, context_request(), tools);
  Transcript transcript(history, question.text);

  const LoopResult result =
      run_loop({**chat, requests, transcript, workbench, tools, view, turn.on_event, turn.stop},
               settings_.max_steps, answer);
  if (result.lacks_tools) model_takes_tools_ = false;
  if (!settings_.learn || answer.outcome != Outcome::answered) return Done{};

  const Lessons lessons =
      lessons_from(standing_alone(trim(question.text), answer.sql, turn.history),
                   result.answering != nullptr ? &result.answering->attempt : nullptr,
                   answer.attempts, std::move(proposed));
  answer.learned = save_lessons(lessons, visibility, parts_.folder, parts_.reporter);
  return Done{};
}

void Agent::record(const Turn& turn) {
  const Answer& answer = turn.answer;
  const Status stored = parts_.conversations.add({.id = answer.turn,
                                                  .conversation = answer.conversation,
                                                  .question = std::string(trim(turn.question.text)),
                                                  .status = std::string(name_of(answer.outcome)),
                                                  .source = std::string(name_of(answer.origin)),
                                                  .answer = answer.text,
                                                  .connection = answer.connection,
                                                  .sql = answer.sql,
                                                  .rules = rules_hash_});
  if (!stored) {
    parts_.reporter.warn(fmt::format("cannot keep the conversation: {}", stored.error().message));
  }
}

Result<Context> Agent::context(std::string_view question, const ContextOptions& options,
                               const std::stop_token& stop) {
  if (const Status valid = check_question(question); !valid) return valid.error();
  ContextRequest request = context_request();
  if (options.max_tables) request.settings.max_tables = options.max_tables;
  if (options.schema) request.settings.schema = *options.schema;
  RetrievalRequest retrieval =
      retrieval_for(std::string(question), options.connection, request.settings);
  retrieval.without = options.without;
  const Result<Retrieved> found = parts_.retriever.retrieve(retrieval, stop);
  if (!found) return found.error();

  if (options.budget) {
    request.budget = *options.budget;
    return parts_.builder.build(*found, request);
  }
  // The tools are made only to be declared: their size is a part of the budget.
  Answer unused;
  const OnEvent quiet;
  Workbench workbench(parts_.connections, options.connection, settings_.view, unused, quiet, stop);
  Lessons proposed;
  const std::vector<Tool> tools =
      with_custom(builtin_tools({workbench, parts_.retriever, *found, settings_.view,
                                 settings_.learn ? &proposed : nullptr}),
                  parts_.custom_tools);
  RequestBuilder requests(parts_.builder, *found, request, tools);
  Transcript transcript({}, question);
  if (const auto first = requests.next(transcript); !first) return first.error();
  return requests.context();
}

Result<ChatModel*> Agent::model() {
  if (!settings_.model) {
    return Error{Code::no_model,
                 "no verified query answers this, and no model is in use. Pass --model "
                 "PROVIDER:NAME (as in ollama:qwen3:4b), or store the query with `sqlore teach`."};
  }
  const std::lock_guard lock(model_mutex_);
  if (!model_) {
    auto opened = open_chat_model(*settings_.model, parts_.reporter);
    if (!opened) return opened.error();
    model_ = *std::move(opened);
  }
  return model_.get();
}

ContextRequest Agent::context_request() const {
  std::size_t budget = settings_.context_tokens;
  if (const std::optional<ModelSettings>& chat = settings_.model) {
    budget =
        std::min(budget, chat->context_window - std::min(chat->context_window, chat->max_tokens));
  }
  return {settings_.context, budget, model_takes_tools_, parts_.custom_tools};
}

}  // namespace sqlore
