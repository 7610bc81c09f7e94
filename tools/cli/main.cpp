#include <algorithm>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"

namespace sqlore::cli {
namespace {

int run(const Options& options) {
  if (options.command == Options::Command::help) {
    print(stdout, options.help);
    return 0;
  }
  Result<Config> config = load_config(options.overrides);
  if (!config) return fail(config.error(), options.format);
  Interrupts interrupts;
  if (options.command == Options::Command::eval) {
    return eval_command(*std::move(config), options, interrupts);
  }
  Result<Engine> engine = Engine::open(*std::move(config), terminal_reporter());
  if (!engine) return fail(engine.error(), options.format);

  const Session session{*engine, options, interrupts};
  switch (options.command) {
    case Options::Command::ask:
      return ask_command(session);
    case Options::Command::context:
      return context_command(session);
    case Options::Command::sql:
      return sql_command(session);
    case Options::Command::search:
      return search_command(session);
    case Options::Command::teach:
      return teach_command(session);
    case Options::Command::stats:
    case Options::Command::eval:
    case Options::Command::help:
      break;
  }
  return stats_command(session);
}

}  // namespace
}  // namespace sqlore::cli

int main(int count, char** arguments) {
  using namespace sqlore::cli;
  const sqlore::Result<Options> options = parse_options(count, arguments);
  if (!options) {
    const bool wants_json =
        std::count(arguments, arguments + count, std::string_view("--json")) > 0;
    return fail(options.error(), wants_json ? Options::Format::json : Options::Format::text);
  }
  const int status = run(*options);
  if (std::ferror(stdout) == 0) return status;
  return print_error({sqlore::Code::file, "cannot write all of the output"});
}
