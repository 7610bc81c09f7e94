#pragma once

#include <memory>
#include <optional>
#include <string>

namespace sqlore::cli {

// Reads standard input by lines. On a terminal there is a prompt, editing and history.
class LineEditor {
 public:
  LineEditor();
  ~LineEditor();

  // Trimmed. Empty after Ctrl-C; nothing at the end of the input.
  [[nodiscard]] std::optional<std::string> read();

 private:
  struct Editing;
  std::unique_ptr<Editing> editing_;  // null without a terminal
};

}  // namespace sqlore::cli
