#include "cli/answer_printer.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {
namespace {

using Format = Options::Format;

constexpr std::size_t most_step_bytes = 200;

std::string duration_text(Milliseconds duration) {
  return duration.count() < 1000 ? fmt::format("{:.0f} ms", duration.count())
                                 : fmt::format("{:.1f} s", duration.count() / 1000);
}

std::string provenance(const Answer& answer) {
  const std::string took = duration_text(answer.timings.total);
  if (answer.verified) {
    return fmt::format("From the verified query in {}, with no model, in {}.",
                       answer.verified->file, took);
  }
  return fmt::format("Written by the model and not verified: {} call{}, {} tokens, {}.",
                     answer.model_calls, answer.model_calls == 1 ? "" : "s",
                     answer.usage.prompt_tokens + answer.usage.completion_tokens, took);
}

}  // namespace

void AnswerPrinter::show(const Event& event) {
  if (options_.format != Format::text && !is_terminal(stderr)) return;
  switch (event.kind) {
    case Event::Kind::thinking:
      if (options_.show_thinking) stream(stderr, event.text);
      break;
    case Event::Kind::text:
      if (options_.format != Format::text) break;
      if (open_line_ == nullptr && streamed_.empty() && trim(event.text).empty()) break;
      // Before there are rows, whatever the model claims is a draft and not the answer.
      stream(has_rows_ ? stdout : stderr, event.text);
      if (has_rows_ || (is_terminal(stdout) && is_terminal(stderr))) streamed_ += event.text;
      break;
    case Event::Kind::query:
      query_ = shorten(one_line(event.text), most_step_bytes);
      break;
    case Event::Kind::query_ran:
      has_rows_ = true;
      step(fmt::format("ran a query: {}", lower_ascii(event.text)));
      break;
    case Event::Kind::query_error:
      step(fmt::format("tried {}\n    {}", query_, event.text));
      break;
    case Event::Kind::tool:
    case Event::Kind::tool_error:
    case Event::Kind::reminder:
      step(shorten(one_line(event.text), most_step_bytes));
      break;
  }
}

void AnswerPrinter::stream(std::FILE* to, std::string_view piece) {
  if (open_line_ != to) end_line();
  print(to, piece, to == stdout ? Style::plain : Style::dim);
  open_line_ = piece.ends_with('\n') ? nullptr : to;
}

void AnswerPrinter::end_line() {
  if (open_line_ != nullptr) print_line(std::exchange(open_line_, nullptr), "");
}

void AnswerPrinter::step(std::string_view text) {
  end_line();
  streamed_.clear();
  print_line(stderr, fmt::format("  · {}", text), Style::dim);
}

void AnswerPrinter::show(const Answer& answer) {
  end_line();
  if (options_.format == Format::json) {
    print_json(to_json(answer));
  } else if (options_.format == Format::text) {
    show_text(answer);
  } else if (answer.rows && !answer.error) {
    print_rows(*answer.rows, Format::csv);
  } else if (!answer.error) {
    print_line(stderr, answer.text);
  }
  print_notes(answer.notes);
  if (answer.error) print_error(*answer.error);
}

void AnswerPrinter::show_text(const Answer& answer) {
  const bool is_error = answer.error && answer.text == answer.error->describe();
  if (!is_error && trim(streamed_) != trim(answer.text)) {
    print_line(stdout, answer.text, Style::bold);
  }
  if (!answer.sql.empty()) print_line(stdout, fmt::format("\n{}\n", trim(answer.sql)), Style::code);
  if (answer.rows) print_rows(*answer.rows, Format::text);
  if (answer.outcome != Answer::Outcome::answered) return;
  print_line(stdout, '\n' + provenance(answer), Style::dim);
  for (const Saved& saved : answer.learned) {
    print_line(stdout, fmt::format("Learned: {}", saved.file), Style::dim);
  }
}

}  // namespace sqlore::cli
