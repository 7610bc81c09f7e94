#pragma once

#include "cli/interrupts.hpp"
#include "cli/options.hpp"
#include "sqlore/engine.hpp"

// Commands only call the engine and print. Each returns the exit status.
namespace sqlore::cli {

struct Session {
  Engine& engine;
  const Options& options;
  Interrupts& interrupts;
};

int ask_command(const Session& session);
int context_command(const Session& session);
int sql_command(const Session& session);
int search_command(const Session& session);
int stats_command(const Session& session);
int teach_command(const Session& session);

// Opens an engine of its own, on a copy of the knowledge.
int eval_command(Config config, const Options& options, Interrupts& interrupts);

}  // namespace sqlore::cli
