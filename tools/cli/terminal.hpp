#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "base/reporter.hpp"

namespace sqlore::cli {

enum class Style { plain, bold, dim, code, warning };

// Control characters other than line breaks and tabs become visible, so that text from a database
// or a model cannot drive the terminal.
[[nodiscard]] std::string printable(std::string_view text);

// Writes printable(text), styled only on a terminal and unless NO_COLOR is set.
void print(std::FILE* stream, std::string_view text, Style style = Style::plain);
void print_line(std::FILE* stream, std::string_view text, Style style = Style::plain);

// Data for a script: the bytes as they are, to standard output.
void print_data(std::string_view bytes);

[[nodiscard]] bool is_terminal(std::FILE* stream);

// Warnings and a progress bar, on standard error.
[[nodiscard]] Reporter terminal_reporter();

}  // namespace sqlore::cli
