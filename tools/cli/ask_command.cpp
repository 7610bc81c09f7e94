#include <nlohmann/json.hpp>

#include "cli/answer_printer.hpp"
#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/line_editor.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {
namespace {

constexpr std::string_view conversation_help =
    "Ask a question. /new starts afresh, Ctrl-C stops an answer, and Ctrl-D or /exit leaves.";

int exit_status_of(const Answer& answer) {
  if (answer.outcome == Answer::Outcome::answered) return 0;
  const bool speaks_for_itself =
      answer.error && (answer.outcome == Answer::Outcome::error || is_refusal(answer.error->code));
  return speaks_for_itself ? cli::exit_status_of(*answer.error) : 1;
}

Answer ask_and_print(const Session& session, const Question& question) {
  AnswerPrinter printer(session.options);
  Answer answer = session.engine.ask(
      question, [&](const Event& event) { printer.show(event); }, session.interrupts.token());
  printer.show(answer);
  return answer;
}

int converse(const Session& session, std::string conversation) {
  const bool interactive = is_terminal(stdin);
  if (interactive) print_line(stderr, conversation_help, Style::dim);
  LineEditor editor;
  int status = 0;
  while (const std::optional<std::string> line = editor.read()) {
    if (interactive) session.interrupts.reset();
    if (*line == "/exit" || *line == "/quit" || *line == "exit" || *line == "quit") break;
    if (*line == "/new") {
      conversation.clear();
    } else if (line->starts_with('/')) {
      print_line(stderr, conversation_help, Style::dim);
    } else if (!line->empty()) {
      const Answer answer =
          ask_and_print(session, {*line, session.options.connection, conversation});
      conversation = answer.conversation;
      status = exit_status_of(answer);
      if (session.options.format == Options::Format::text) print_line(stdout, "");
      if (interactive) session.interrupts.reset();
    }
    if (!interactive && session.interrupts.token().stop_requested()) return Interrupts::exit_status;
  }
  return interactive ? 0 : status;
}

}  // namespace

int ask_command(const Session& session) {
  const Options& options = session.options;
  std::string conversation = options.conversation;
  if (options.continue_latest) {
    const Result<std::string> latest = session.engine.latest_conversation();
    if (!latest) return fail(latest.error(), options.format);
    if (latest->empty()) {
      return fail({Code::usage, "there is no conversation to continue. Ask without --continue."},
                  options.format);
    }
    conversation = *latest;
  }
  if (options.input) {
    return exit_status_of(
        ask_and_print(session, {*options.input, options.connection, conversation}));
  }
  if (options.batch.empty()) return converse(session, conversation);
  return run_batch(session, "question", [&](const BatchItem& item, Json& line) {
    const Answer answer = session.engine.ask({item.input, item.connection, conversation}, {},
                                             session.interrupts.token());
    line = to_json(answer);
    return answer.outcome == Answer::Outcome::error ? answer.error : std::nullopt;
  });
}

}  // namespace sqlore::cli
