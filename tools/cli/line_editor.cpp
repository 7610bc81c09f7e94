#include "cli/line_editor.hpp"

#include <cerrno>
#include <clocale>
#include <iostream>

#include <histedit.h>

#include "base/text.hpp"
#include "cli/terminal.hpp"

namespace sqlore::cli {
namespace {

const char* prompt(EditLine* /*editor*/) { return "sqlore> "; }

}  // namespace

struct LineEditor::Editing {
  std::unique_ptr<History, decltype(&history_end)> lines{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor{
      el_init("sqlore", stdin, is_terminal(stdout) ? stdout : stderr, stderr), el_end};
  HistEvent event{};
};

LineEditor::LineEditor() {
  if (!is_terminal(stdin)) return;
  (void)std::setlocale(LC_CTYPE, "C.UTF-8");  // or libedit drops all but ASCII
  editing_ = std::make_unique<Editing>();
  history(editing_->lines.get(), &editing_->event, H_SETSIZE, 1000);
  EditLine* editor = editing_->editor.get();
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_PROMPT, prompt);
  el_set(editor, EL_HIST, history, editing_->lines.get());
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read() {
  std::string line;
  if (!editing_) {
    if (!std::getline(std::cin, line)) return std::nullopt;
    return std::string(trim(line));
  }
  int size = 0;
  const char* typed = el_gets(editing_->editor.get(), &size);
  if (typed == nullptr) {
    const bool interrupted = size < 0 && errno == EINTR;
    print_line(stderr, "");
    return interrupted ? std::optional(line) : std::nullopt;
  }
  line = trim(typed);
  if (!line.empty()) history(editing_->lines.get(), &editing_->event, H_ENTER, line.c_str());
  return line;
}

}  // namespace sqlore::cli
