#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "evaluation/retrieval_report.hpp"

namespace sqlore::cli {
namespace {

void print_report(const RetrievalReport& report) {
  print_line(
      stdout,
      fmt::format("{} questions over {} tables, by {}; {:.1f} ms for the median context\n",
                  report.cases, report.tables,
                  report.by_meaning ? "meaning and keywords" : "keywords", report.median_ms));
  const std::string size = "Prompt size against the whole schema";
  std::size_t width = size.size();
  for (const Figure& figure : report.figures) width = std::max(width, figure.label.size());
  for (const Figure& figure : report.figures) {
    print_line(stdout,
               fmt::format("{:<{}}  {:5.1f}%  {} of {}", figure.label, width, figure.percent(),
                           figure.total - figure.missed.size(), figure.total));
  }
  print_line(stdout, fmt::format("{:<{}}  {:5.1f}%  {:.0f} of {} tokens", size, width,
                                 100 * report.mean_prompt_tokens /
                                     static_cast<double>(report.whole_schema_tokens),
                                 report.mean_prompt_tokens, report.whole_schema_tokens));
}

}  // namespace

int eval_command(Config config, const Options& options, Interrupts& interrupts) {
  const auto cases = read_cases(*options.input);
  if (!cases) return fail(cases.error(), options.format);
  const auto report = evaluate_retrieval(std::move(config), *cases,
                                         {options.connection, options.folds, options.ablate},
                                         terminal_reporter(), interrupts.token());
  if (!report) return fail(report.error(), options.format);
  if (options.format == Options::Format::json) {
    print_json(to_json(*report));
  } else {
    print_report(*report);
  }
  return 0;
}

}  // namespace sqlore::cli
