#include "database/rows.hpp"

#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace sqlore {
namespace {

constexpr std::int64_t largest_exact_integer = (std::int64_t{1} << 53U) - 1;

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = bits << 8U | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63U] : '=';
    }
  }
  return text;
}

struct AsText {
  std::string operator()(std::monostate /*null*/) const { return "NULL"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(const std::string& text) const { return text; }

  std::string operator()(double value) const {
    if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
    const std::string text = fmt::to_string(value);
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
  }

  std::string operator()(const Blob& blob) const {
    std::string text = "x'";
    for (const char byte : blob.bytes) {
      fmt::format_to(std::back_inserter(text), "{:02x}", static_cast<unsigned char>(byte));
    }
    return text + "'";
  }
};

struct AsJson {
  Json operator()(std::monostate /*null*/) const { return nullptr; }
  Json operator()(const std::string& text) const { return text; }
  Json operator()(const Blob& blob) const { return Json::object({{"base64", base64(blob.bytes)}}); }

  Json operator()(std::int64_t value) const {
    const bool exact = value >= -largest_exact_integer && value <= largest_exact_integer;
    return exact ? Json(value) : Json(AsText{}(value));
  }

  Json operator()(double value) const {
    return std::isfinite(value) ? Json(value) : Json(AsText{}(value));
  }
};

}  // namespace

// Databases put the offending value last, after a colon or in quotes.
std::string without_values(std::string_view message) {
  const std::size_t value = message.find_first_of(":'\"");
  if (value == std::string_view::npos) return std::string(message);
  return fmt::format("{} …", trim(message.substr(0, value)));
}

std::string to_text(const Cell& cell) { return std::visit(AsText{}, cell); }
Json to_json(const Cell& cell) { return std::visit(AsJson{}, cell); }

}  // namespace sqlore
