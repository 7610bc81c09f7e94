#include "database/driver.hpp"

#include <fmt/format.h>

#include "database/sqlite_driver.hpp"
#include "database/url.hpp"

namespace sqlore {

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
  const Result<std::filesystem::path> path = sqlite_path(url);
  if (!path) return path.error();
  return sqlite_driver(path->string(), limits);
}

}  // namespace sqlore
