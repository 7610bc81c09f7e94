#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace sqlore {

struct Command {
  std::vector<std::string> arguments;  // the program first; no shell sees them
  std::filesystem::path folder = ".";
  std::chrono::milliseconds timeout{30'000};
  std::size_t max_output_bytes = 1U << 20U;
};

struct CommandOutput {
  int status = 0;  // 128 + N after signal N
  std::string output;
  std::string errors;
};

// Runs it with no input. It and its children are killed at the timeout, past the output limit and
// on `stop`, each of which is an error.
[[nodiscard]] Result<CommandOutput> run_command(const Command& command,
                                                const std::stop_token& stop);

}  // namespace sqlore
