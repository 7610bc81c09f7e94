#include "tool/rows_view.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace sqlore {
namespace {

// Room for the keys, the counts and the note.
constexpr std::size_t frame_characters = 250;
constexpr std::size_t frame_tokens = 80;

std::string note_on(const Rows& rows, std::size_t shown) {
  return fmt::format("Cut: {} of {}{} rows shown. {}", shown, rows.truncated ? "more than " : "",
                     rows.rows.size(),
                     shown == 0 ? "One row is too long to show; the user sees it whole."
                                : "Count or total them in SQL, not from this view.");
}

}  // namespace

Error view_of(Error error, const ViewLimits& limits) {
  if (!limits.with_values) error.message = without_values(error.message);
  return error;
}

std::string view_of(const Rows& rows, const ViewLimits& limits) {
  std::size_t characters = frame_characters;
  std::size_t tokens = frame_tokens;
  const auto fits = [&](const Json& part) {
    const std::string text = dump(part);
    characters += decode_utf8(text).size() + 1;
    tokens += estimate_tokens(text) + 1;
    return characters <= limits.characters && tokens <= limits.tokens;
  };

  Json columns = Json::array();
  for (const ResultColumn& column : rows.columns) {
    if (fits(column.name)) columns.push_back(column.name);
  }
  Json shown = Json::array();
  for (const Row& row : rows.rows) {
    if (shown.size() == limits.rows || !limits.with_values) break;
    Json cells = Json::array();
    for (const Cell& cell : row) cells.push_back(to_json(cell));
    if (!fits(cells)) break;
    shown.push_back(std::move(cells));
  }

  const bool cut = rows.truncated || shown.size() < rows.rows.size();
  Json view{{"columns", columns},
            {"rows", shown},
            {"row_count", shown.size()},
            {"total_rows", rows.rows.size()},
            {"truncated", cut}};
  if (cut) {
    view["note"] = limits.with_values ? note_on(rows, shown.size())
                                      : "The rows are shown to the user only. Do not guess them.";
  }
  return dump(view);
}

}  // namespace sqlore
