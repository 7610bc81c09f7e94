#include "database/driver.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "database/sqlite_driver.hpp"

namespace sqlore {
namespace {

// Whether it looks like scheme:... or like key=value pairs, rather than like a path.
bool is_server_address(std::string_view url) {
  const std::string lowered = lower_ascii(url);
  return lowered.find(':') < lowered.find('/') || lowered.find("password=") != std::string::npos ||
         lowered.find("pwd=") != std::string::npos;
}

}  // namespace

bool Deadline::passed() const {
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return stop.stop_requested() ||
         std::chrono::duration_cast<std::chrono::milliseconds>(elapsed) >= timeout;
}

Error Deadline::error() const {
  if (stop.stop_requested()) return {Code::cancelled, "The query was cancelled."};
  return {Code::timeout, fmt::format("The query was stopped after {:g} s. Narrow it, or raise "
                                     "limits.timeout_seconds.",
                                     std::chrono::duration<double>(timeout).count())};
}

Result<std::unique_ptr<Driver>> driver_for(std::string_view url, const QueryLimits& limits) {
  constexpr std::string_view scheme = "sqlite:";
  if (equals_ignoring_case(url.substr(0, scheme.size()), scheme)) {
    url.remove_prefix(scheme.size());
    if (url.starts_with("//")) url.remove_prefix(2);
  } else if (is_server_address(url)) {
    return Error{Code::configuration,
                 "Only SQLite databases are supported. Give the connection a file path or "
                 "sqlite:PATH as its URL."};
  }
  if (url.empty()) {
    return Error{Code::configuration,
                 "No database is set. Give the connection a file path or sqlite:PATH as its URL."};
  }
  return sqlite_driver(url, limits);
}

}  // namespace sqlore
