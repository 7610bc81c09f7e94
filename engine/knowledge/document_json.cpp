#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "knowledge/document_builder.hpp"

namespace sqlore {
namespace {

using Kind = DocumentBuilder::Kind;

// The parser's events carry no position, so it is read off the stream that feeds the parser.
class JsonEvents final : public nlohmann::json_sax<Json> {
 public:
  JsonEvents(std::string_view text, DocumentBuilder& builder)
      : text_(text), input_(std::string(text)), builder_(builder) {}

  void parse() { Json::sax_parse(input_, this); }

  bool null() override { return scalar(std::nullopt); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return number(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return number(std::to_string(value)); }
  bool number_float(number_float_t, const string_t& text) override { return number(text); }
  bool string(string_t& text) override { return scalar(text); }
  bool key(string_t& text) override { return scalar(text); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Kind::object); }
  bool start_array(std::size_t) override { return open(Kind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t, const std::string&, const Json::exception& failure) override {
    std::string_view cause = failure.what();
    cause.remove_prefix(cause.find("] ") + 2);
    if (cause.starts_with("parse error")) cause.remove_prefix(cause.find(": ") + 2);
    throw Problem{.line = here().line, .message = "not valid JSON: " + shorten(cause, 200)};
  }

 private:
  // The place of the last byte read.
  Place here() {
    const auto end =
        static_cast<std::size_t>(input_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < end; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return {.line = line_, .end = end, .open = end};
  }

  bool scalar(std::optional<std::string> text) {
    builder_.add_scalar(std::move(text), here());
    return true;
  }

  // The parser has read one byte more, to find where the number ends.
  bool number(std::string text) {
    Place place = here();
    --place.end;
    builder_.add_scalar(std::move(text), place);
    return true;
  }

  bool open(Kind kind) {
    builder_.open(kind, here());
    return true;
  }

  bool close() {
    builder_.close(here().end);
    return true;
  }

  std::string_view text_;
  std::istringstream input_;
  DocumentBuilder& builder_;
  std::size_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

void parse_json_into(std::string_view text, DocumentBuilder& builder) {
  if (!trim(text).empty()) JsonEvents(text, builder).parse();
}

}  // namespace sqlore
