#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "sqlore/config.hpp"

namespace sqlore::cli {

struct Options {
  enum class Command { help, ask, context, sql, search, stats, teach, eval };
  enum class Format { text, json, csv };

  Command command = Command::help;
  std::string help;  // what Command::help prints
  Format format = Format::text;
  Overrides overrides;
  std::string connection;

  std::optional<std::string> input;  // the question, the query, the text or the file
  std::string batch;
  std::string conversation;
  bool continue_latest = false;
  bool show_thinking = false;
  bool show_prompt = false;
  bool dry_run = false;
  std::optional<std::size_t> max_tables;
  std::optional<std::size_t> budget;
  std::size_t limit = 10;
  std::string sql;  // to teach
  std::optional<std::size_t> folds;
  bool ablate = false;
};

// Fails with Code::usage.
[[nodiscard]] Result<Options> parse_options(int count, const char* const* arguments);

}  // namespace sqlore::cli
