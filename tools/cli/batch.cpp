#include "cli/batch.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/report.hpp"
#include "sqlore/output.hpp"

namespace sqlore::cli {
namespace {

std::string field_of(const Json& object, std::string_view name) {
  for (const auto& [key, value] : object.items()) {
    if (equals_ignoring_case(trim(key), name) && value.is_string()) return value;
  }
  return {};
}

Result<BatchItem> item_from(const Result<Json>& object, std::string_view field,
                            const std::string& only_connection) {
  if (!object) return Error{Code::invalid_argument, "it is not JSON: " + object.error().message};
  BatchItem item{field_of(*object, field), field_of(*object, "connection")};
  if (item.input.empty()) {
    return Error{Code::invalid_argument, fmt::format("it is not an object with a \"{}\"", field)};
  }
  if (item.connection.empty()) item.connection = only_connection;
  if (!only_connection.empty() && item.connection != only_connection) {
    return Error{Code::usage, fmt::format("it names the connection {}, but --connection is {}",
                                          item.connection, only_connection)};
  }
  return item;
}

}  // namespace

int run_batch(const Session& session, std::string_view field, const BatchWork& work) {
  const std::string& path = session.options.batch;
  std::ifstream file;
  if (path != "-") file.open(path);
  std::istream& input = path == "-" ? std::cin : file;
  if (std::error_code ignored; !input || std::filesystem::is_directory(path, ignored)) {
    return fail({Code::usage, fmt::format("cannot read the batch file {}", path)},
                session.options.format);
  }

  const std::stop_token stop = session.interrupts.token();
  int status = 0;
  std::string text;
  for (std::size_t number = 1; !stop.stop_requested() && std::getline(input, text); ++number) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (trim(text).empty()) continue;
    const Result<Json> object = parse_json(text);
    const Result<BatchItem> item = item_from(object, field, session.options.connection);
    Json line;
    std::optional<Error> failure = item ? work(*item, line) : item.error();
    if (failure) {
      failure->message = fmt::format("line {}: {}", number, failure->message);
      if (line.is_null()) line = failure_json(*failure);
      print_error(*failure);
      status = 1;
    }
    if (object && object->contains("id")) line["id"] = (*object)["id"];
    print_json(line);
  }
  return stop.stop_requested() ? Interrupts::exit_status : status;
}

}  // namespace sqlore::cli
