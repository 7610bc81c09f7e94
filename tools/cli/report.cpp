#include "cli/report.hpp"

#include <nlohmann/json.hpp>

#include "cli/interrupts.hpp"
#include "cli/rows_text.hpp"
#include "cli/terminal.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {

int exit_status_of(const Error& error) {
  if (error.code == Code::usage || error.code == Code::configuration) return 2;
  if (error.code == Code::cancelled) return Interrupts::exit_status;
  return is_refusal(error.code) ? 3 : 1;
}

int print_error(const Error& error) {
  print(stderr, is_refusal(error.code) ? "refused: " : "error: ", Style::warning);
  print_line(stderr, error.describe());
  return exit_status_of(error);
}

int fail(const Error& error, Options::Format format) {
  if (format == Options::Format::json) print_json(failure_json(error));
  return print_error(error);
}

void print_json(const Json& json) { print_data(dump(json) + '\n'); }

void print_notes(std::span<const std::string> notes) {
  for (const std::string& note : notes) print_line(stderr, "note: " + note, Style::warning);
}

void print_rows(const Rows& rows, Options::Format format) {
  if (format != Options::Format::csv) return print(stdout, table_of(rows, is_terminal(stdout)));
  print_data(csv_of(rows));
  if (rows.truncated) print_line(stderr, "note: " + cut_notice(rows), Style::warning);
}

}  // namespace sqlore::cli
