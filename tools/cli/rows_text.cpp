#include "cli/rows_text.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/terminal.hpp"

namespace sqlore::cli {
namespace {

// Wider values are cut on a terminal, and elsewhere left to stick out.
constexpr std::size_t most_width = 60;

bool is_number(const Cell& cell) {
  return std::holds_alternative<std::int64_t>(cell) || std::holds_alternative<double>(cell);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : printable(text)) {
    if (c == '\n') {
      line += "↵";
    } else {
      line += c == '\t' ? ' ' : c;
    }
  }
  return line;
}

bool cut_to_width(std::string& text) {
  if (display_width(text) <= most_width) return false;
  text = prefix_of(text, 4 * most_width);
  while (display_width(text) >= most_width) text = prefix_of(text, text.size() - 1);
  text += "…";
  return true;
}

std::string csv_field(std::string text) {
  const std::string_view visible = trim(text);
  const bool is_sign_and_digits = visible.find_first_of("+-") == 0 &&
                                  visible.find_first_not_of("0123456789. ", 1) == std::string::npos;
  if ((visible.find_first_of("=+-@") == 0 && !is_sign_and_digits) ||
      text.find_first_of("\t\r") == 0) {
    text.insert(0, "'");
  }
  // Some spreadsheets split at semicolons and tabs too.
  if (!text.empty() && text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string cut_notice(const Rows& rows) {
  return fmt::format("only the first {} rows: there are more. Raise limits.max_rows to get them",
                     rows.rows.size());
}

std::string table_of(const Rows& rows, bool cut_long_values) {
  const std::size_t count = rows.columns.size();
  std::vector<std::vector<std::string>> lines(1);
  std::vector<bool> numeric(count, !rows.rows.empty());
  for (const ResultColumn& column : rows.columns) lines[0].push_back(on_one_line(column.name));
  for (const Row& row : rows.rows) {
    std::vector<std::string>& line = lines.emplace_back();
    for (std::size_t i = 0; i < count; ++i) {
      line.push_back(on_one_line(to_text(row[i])));
      if (!is_number(row[i]) && !std::holds_alternative<std::monostate>(row[i])) numeric[i] = false;
    }
  }

  std::vector<std::size_t> widths(count);
  bool values_cut = false;
  for (std::vector<std::string>& line : lines) {
    for (std::size_t i = 0; i < count; ++i) {
      if (cut_long_values && cut_to_width(line[i])) values_cut = true;
      widths[i] = std::max(widths[i], std::min(display_width(line[i]), most_width));
    }
  }
  std::vector<std::string> rule;
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  lines.insert(lines.begin() + 1, rule);

  std::string table;
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t padding = widths[i] - std::min(widths[i], display_width(line[i]));
      if (numeric[i]) table.append(padding, ' ');
      table += line[i];
      if (i + 1 < count) table.append((numeric[i] ? 0 : padding) + 2, ' ');
    }
    table += '\n';
  }
  const std::string counted =
      rows.truncated ? cut_notice(rows)
                     : fmt::format("{} row{}", rows.rows.size(), rows.rows.size() == 1 ? "" : "s");
  return table +
         fmt::format("({}{})\n", counted, values_cut ? "; --csv shows long values whole" : "");
}

std::string csv_of(const Rows& rows) {
  std::vector<std::string> fields;
  for (const ResultColumn& column : rows.columns) fields.push_back(csv_field(column.name));
  std::string csv = join(fields, ",") + '\n';
  for (const Row& row : rows.rows) {
    fields.clear();
    for (const Cell& cell : row) {
      if (std::holds_alternative<std::monostate>(cell)) {
        // Readers skip an empty line, which a lone NULL would be.
        fields.emplace_back(row.size() == 1 ? "\"\"" : "");
      } else {
        fields.push_back(is_number(cell) ? to_text(cell) : csv_field(to_text(cell)));
      }
    }
    csv += join(fields, ",") + '\n';
  }
  return csv;
}

}  // namespace sqlore::cli
