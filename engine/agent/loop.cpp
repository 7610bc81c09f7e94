#include "agent/loop.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "agent/builtin_tools.hpp"
#include "agent/reply_intent.hpp"
#include "agent/reply_reader.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"
#include "sql/inspect.hpp"

namespace sqlore {
namespace {

using Outcome = Answer::Outcome;
using Role = Message::Role;

constexpr int most_shrinks = 3;
constexpr std::size_t most_calls_a_step = 16;

// One repeat of a call may be a slip. A second means that the model is stuck.
constexpr int most_times_called = 2;

std::string identity_of(const ToolCall& call) {
  Result<Json> arguments = parse_json(call.arguments);
  if (!arguments || !arguments->is_object()) return call.name + call.arguments;
  if (call.name == "run_sql" && arguments->contains("sql")) {
    (*arguments)["sql"] = canonical_form(string_at(*arguments, "sql"), generic_dialect());
  }
  return call.name + dump(*arguments);
}

class Loop {
 public:
  Loop(const LoopParts& parts, Answer& answer) : parts_(parts), answer_(answer) {}

  LoopResult run(std::size_t max_steps) {
    for (std::size_t step = 0; step < max_steps && !ended_; ++step) {
      Result<ChatReply> reply = ask_model();
      if (reply) {
        react(*std::move(reply));
      } else {
        end(Outcome::error, {}, reply.error());
      }
    }
    if (!ended_) {
      give_up(
          fmt::format("the model did not finish in {} steps. Raise limits.max_steps, or ask "
                      "in smaller parts.",
                      max_steps));
    }
    return result_;
  }

 private:
  Result<ChatReply> ask_model() {
    const OnPiece on_piece = [this](Channel channel, std::string_view piece) {
      parts_.on_event(
          {channel == Channel::text ? Event::Kind::text : Event::Kind::thinking, piece});
    };
    while (true) {
      const auto request =
          timed(answer_.timings.retrieval, [&] { return parts_.requests.next(parts_.transcript); });
      if (!request) return request.error();
      Result<ChatReply> reply = timed(answer_.timings.model, [&] {
        return parts_.model.chat(*request, on_piece, parts_.stop);
      });
      if (reply) {
        ++answer_.model_calls;
        answer_.usage += reply->usage;
        return reply;
      }
      if (reply.error().code == Code::tools_unsupported && !request->tools.empty()) {
        parts_.requests.drop_tools();
        result_.lacks_tools = true;
      } else if (reply.error().code == Code::context_overflow && shrinks_++ < most_shrinks) {
        parts_.requests.shrink();
      } else {
        return reply;
      }
    }
  }

  void react(ChatReply reply) {
    Message& said = reply.message;
    // A small model may write a whole query, and then ramble on about it until it is cut off.
    if (reply.cut_off && !ends_after_sql(said.text)) {
      return remind(said, "Your reply was cut off. Give just the query, briefly.",
                    "the model's reply ran past its token limit. Raise model.max_tokens.");
    }
    if (said.calls.empty()) {
      std::vector<ToolCall> written = calls_in(said.text, parts_.tools);
      if (!written.empty()) said = {.role = Role::assistant, .calls = std::move(written)};
    }
    if (!said.calls.empty()) return serve_calls(std::move(said));

    // Once a query has run, SQL in the reply may be a part of the answer's prose.
    const bool has_rows = parts_.workbench.last_success() != nullptr;
    const std::optional<std::string> sql = has_rows ? fenced_sql_in(said.text) : sql_in(said.text);
    if (const Success* quoted =
            sql ? parts_.workbench.find(connection_named_in(*sql), *sql) : nullptr) {
      return accept(*quoted, said.text);
    }
    if (sql && !(has_rows && only_suggests_sql(said.text))) return serve_block(said, *sql);
    conclude(said);
  }

  void serve_calls(Message said) {
    if (said.calls.size() > most_calls_a_step) {
      said.calls.resize(most_calls_a_step);
      said.replay.clear();
    }
    parts_.view.tokens = parts_.requests.room_for_results() / said.calls.size();
    std::vector<Message> step{said};
    for (const ToolCall& call : said.calls) {
      if (++times_called_[identity_of(call)] > most_times_called) return end_stuck();
      const Result<std::string> result = serve(call);
      if (!result && ends_turn(result.error())) return end(Outcome::error, {}, result.error());
      if (result) (is_look_up_tool(call.name) ? looked_up_ : used_own_tool_) = true;
      const std::string text = result ? *result : "Error: " + result.error().describe();
      step.push_back(
          {.role = Role::tool,
           .text = cut_to_tokens(text.empty() ? "(no output)" : text, parts_.view.tokens),
           .call_id = call.id,
           .tool_name = call.name,
           .failed = !result});
    }
    parts_.transcript.add_step(std::move(step));
  }

  Result<std::string> serve(const ToolCall& call) {
    const auto tool = std::ranges::find(parts_.tools, call.name, &Tool::name);
    if (tool == parts_.tools.end()) {
      std::vector<std::string> names;
      for (const Tool& known : parts_.tools) names.push_back(known.name);
      return Error{Code::invalid_argument, fmt::format("there is no tool {}. Use one of: {}",
                                                       call.name, join(names, ", "))};
    }
    // The workbench announces queries.
    if (call.name == "run_sql") return call_tool(*tool, call.arguments, parts_.stop);
    parts_.on_event({Event::Kind::tool, fmt::format("{} {}", call.name, call.arguments)});
    Result<std::string> result = call_tool(*tool, call.arguments, parts_.stop);
    if (!result) parts_.on_event({Event::Kind::tool_error, result.error().describe()});
    return result;
  }

  void serve_block(const Message& said, const std::string& sql) {
    const int times =
        ++times_called_[connection_named_in(sql) + canonical_form(sql, generic_dialect())];
    if (times > most_times_called) return end_stuck();
    const Result<const Success*> ran = parts_.workbench.run(connection_named_in(sql), sql);
    // What the model wrote around the query, it wrote before there were any rows.
    if (ran) return accept(**ran, summary_of((*ran)->rows));
    if (ends_turn(ran.error())) return end(Outcome::error, {}, ran.error());
    // A small model copies its own last reply for as long as it can see it.
    if (times > 1) {
      return parts_.transcript.start_over("Avoid this mistake: " +
                                          shorten(ran.error().describe(), 300));
    }
    answer_with(said, fmt::format("Error: {}\nReply with the corrected query in a ```sql block{}.",
                                  ran.error().describe(),
                                  ran.error().code == Code::usage
                                      ? " whose first line is -- connection: NAME"
                                      : ""));
  }

  // A reply with neither calls nor a query to run.
  void conclude(const Message& said) {
    const std::string text(trim(said.text));
    const Success* success = parts_.workbench.last_success();
    if (asks_back(text, !answer_.attempts.empty())) return end(Outcome::needs_clarification, text);
    if (success != nullptr && !gives_up(text)) {
      return accept(*success, text.empty() ? summary_of(success->rows) : text);
    }
    if (!answer_.attempts.empty() || gives_up(text)) {
      return end(Outcome::no_answer, text, last_error());
    }

    // The schema and the notes answer some questions, but the model must insist that they do.
    if (!text.empty() && (used_own_tool_ || (looked_up_ && reminded_))) {
      answer_.notes.emplace_back("No query was run: this is the model's own text.");
      return end(Outcome::answered, text);
    }
    remind(
        said,
        "You ran no query. If the question is about the data, write the SQL query that answers it. "
        "If it is too vague, ask one question back.",
        "the model wrote no query. Try other words, or a stronger model.");
  }

  [[nodiscard]] std::optional<Error> last_error() const {
    const auto attempts = std::views::reverse(answer_.attempts);
    const auto failed =
        std::ranges::find_if(attempts, [](const Attempt& one) { return one.error.has_value(); });
    // An earlier mistake was mended, but an earlier refusal still stands.
    const bool stands =
        failed != attempts.end() && (failed == attempts.begin() || is_refusal(failed->error->code));
    return stands ? failed->error : std::nullopt;
  }

  void accept(const Success& success, const std::string& text) {
    present(success, answer_);
    answer_.outcome = Outcome::answered;
    answer_.text = text;
    ended_ = true;
    if (const std::optional<Error>& error = answer_.attempts.back().error) {
      answer_.notes.push_back(
          fmt::format("These rows are from an earlier query, since the last one failed: {}",
                      error->describe()));
    } else {
      result_.answering = &success;
    }
  }

  void end_stuck() {
    const Success* success = parts_.workbench.last_success();
    if (success == nullptr)
      return give_up("the model kept repeating itself. Try other words, or a stronger model.");
    accept(*success, summary_of(success->rows));
    // Stuck on anything but that query, the model may only have been looking at the data.
    if (std::ranges::count(answer_.attempts, success->attempt.sql, &Attempt::sql) < 2) {
      answer_.notes.emplace_back("The model did not finish. These rows are its last result.");
      result_.answering = nullptr;
    }
  }

  // One reminder a turn; after that the model is not going to do better.
  void remind(const Message& said, std::string_view reminder, std::string_view failure) {
    if (std::exchange(reminded_, true)) return give_up(failure);
    parts_.on_event({Event::Kind::reminder, failure.substr(0, failure.find(". "))});
    answer_with(said, std::string(reminder));
  }

  void answer_with(const Message& said, const std::string& text) {
    const std::size_t room = parts_.requests.room_for_results() / 2;
    const std::string_view own = trim(said.text).empty() ? "(nothing)" : trim(said.text);
    parts_.transcript.add_step(
        {{Role::assistant, cut_to_tokens(own, room)}, {Role::user, cut_to_tokens(text, room)}});
  }

  // The database's own complaint says more than our reason for stopping.
  void give_up(std::string_view reason) {
    const bool last_failed = !answer_.attempts.empty() && answer_.attempts.back().error;
    if (last_failed) answer_.notes.push_back(fmt::format("Stopped: {}", reason));
    end(Outcome::no_answer, {},
        last_failed ? answer_.attempts.back().error
                    : Error{Code::model_failed, std::string(reason)});
  }

  // Any end but an answer from rows. Finished work is still shown.
  void end(Outcome outcome, const std::string& text, std::optional<Error> error = {}) {
    answer_.outcome = outcome;
    answer_.text = text;
    answer_.error = std::move(error);
    ended_ = true;
    if (answer_.attempts.empty() || outcome == Outcome::needs_clarification) return;
    const Attempt& last = answer_.attempts.back();
    const Success* success = parts_.workbench.last_success();
    if (success != nullptr && (!last.error || outcome == Outcome::error)) {
      return present(*success, answer_);
    }
    answer_.sql = last.sql;
    answer_.connection = last.connection;
  }

  // No rewriting of the query helps with these.
  [[nodiscard]] bool ends_turn(const Error& error) const {
    return error.code == Code::cancelled || (error.code == Code::database_unavailable &&
                                             parts_.workbench.connection_names().size() == 1);
  }

  const LoopParts& parts_;
  Answer& answer_;
  LoopResult result_;
  std::map<std::string, int> times_called_;
  int shrinks_ = 0;
  bool looked_up_ = false;
  bool used_own_tool_ = false;  // one whose result needs no query: a custom tool, or saving
  bool reminded_ = false;
  bool ended_ = false;
};

}  // namespace

LoopResult run_loop(const LoopParts& parts, std::size_t max_steps, Answer& answer) {
  return Loop(parts, answer).run(max_steps);
}

}  // namespace sqlore
