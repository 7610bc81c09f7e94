#include "cli/terminal.hpp"

#include <cstdlib>
#include <memory>

#include <fmt/format.h>
#include <unistd.h>

#include "base/text.hpp"

namespace sqlore::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::string_view escape_for(Style style) {
  switch (style) {
    case Style::bold:
      return "\x1b[1m";
    case Style::dim:
      return "\x1b[2m";
    case Style::code:
      return "\x1b[36m";
    case Style::warning:
      return "\x1b[33m";
    case Style::plain:
      break;
  }
  return {};
}

void write_now(std::FILE* stream, std::string_view bytes) {
  if (!bytes.empty()) (void)std::fwrite(bytes.data(), 1, bytes.size(), stream);
  (void)std::fflush(stream);
}

void draw_bar(std::string_view task, std::size_t done, std::size_t total) {
  constexpr std::size_t width = 30;
  if (done >= total) return write_now(stderr, erase_line);
  const std::size_t filled = width * done / total;
  write_now(stderr, fmt::format("{}{} [{}{}] {}%", erase_line, task, std::string(filled, '#'),
                                std::string(width - filled, '.'), 100 * done / total));
}

}  // namespace

std::string printable(std::string_view text) {
  std::u32string characters = decode_utf8(text);
  for (char32_t& c : characters) {
    if (c < 0x20 && c != '\n' && c != '\t') c += 0x2400;  // Unicode's pictures of these
    if (c >= 0x7F && c < 0xA0) c = U'\uFFFD';
  }
  return encode_utf8(characters);
}

void print(std::FILE* stream, std::string_view text, Style style) {
  const bool styled =
      style != Style::plain && is_terminal(stream) && std::getenv("NO_COLOR") == nullptr;
  write_now(stream, styled ? fmt::format("{}{}\x1b[0m", escape_for(style), printable(text))
                           : printable(text));
}

void print_line(std::FILE* stream, std::string_view text, Style style) {
  print(stream, fmt::format("{}\n", text), style);
}

void print_data(std::string_view bytes) { write_now(stdout, bytes); }

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

Reporter terminal_reporter() {
  Reporter reporter;
  reporter.warn = [](std::string_view message) {
    if (is_terminal(stderr)) write_now(stderr, erase_line);
    print_line(stderr, fmt::format("warning: {}", message), Style::warning);
  };
  // A log gets one line for each task in place of the bar.
  reporter.progress = [announced = std::make_shared<std::string>()](
                          std::string_view task, std::size_t done, std::size_t total) {
    if (is_terminal(stderr)) return draw_bar(task, done, total);
    if (*announced != task) print_line(stderr, fmt::format("{} ...", task));
    *announced = task;
  };
  return reporter;
}

}  // namespace sqlore::cli
