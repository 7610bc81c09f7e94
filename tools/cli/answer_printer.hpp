#pragma once

#include <cstdio>
#include <string>

#include "agent/answer.hpp"
#include "cli/options.hpp"

namespace sqlore::cli {

// Shows one turn: its steps as they happen, and then its answer. Standard output gets only what
// the format promises; all else goes to standard error.
class AnswerPrinter {
 public:
  explicit AnswerPrinter(const Options& options) : options_(options) {}

  void show(const Event& event);
  void show(const Answer& answer);

 private:
  void stream(std::FILE* to, std::string_view piece);
  void end_line();
  void step(std::string_view text);
  void show_text(const Answer& answer);

  const Options& options_;
  std::FILE* open_line_ = nullptr;  // the stream with an unfinished line
  std::string streamed_;            // what the model has said since its last step
  std::string query_;
  bool has_rows_ = false;
};

}  // namespace sqlore::cli
