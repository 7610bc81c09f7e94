#include "database/url.hpp"

#include "base/text.hpp"

namespace sqlore {
namespace {

// Whether it looks like scheme:... or like key=value pairs, rather than like a path.
bool is_server_address(std::string_view url) {
  const std::string lowered = lower_ascii(url);
  return lowered.find(':') < lowered.find('/') || lowered.find("password=") != std::string::npos ||
         lowered.find("pwd=") != std::string::npos;
}

}  // namespace

Result<std::filesystem::path> sqlite_path(std::string_view url) {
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
  return std::filesystem::path(url);
}

}  // namespace sqlore
