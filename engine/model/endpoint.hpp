#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "base/http.hpp"
#include "base/reporter.hpp"
#include "base/result.hpp"
#include "model/failure.hpp"

namespace sqlore::model {

// Fills in the URL and key that `given` leaves empty, and puts `path` under the URL. A key is taken
// only from the provider's own variable, and is needed only at a hosted provider's own URL.
[[nodiscard]] Result<Endpoint> resolve(Endpoint given, std::string_view path,
                                       const Reporter& reporter);

// A POST of JSON that carries the key.
[[nodiscard]] HttpRequest request_to(const Endpoint& endpoint, std::string body);

// Repeats `attempt` while it fails transiently, and says so before each wait. Empty on success.
[[nodiscard]] std::optional<Failure> with_retries(
    const std::function<std::optional<Failure>()>& attempt, int retries, const Reporter& reporter,
    const std::stop_token& stop);

}  // namespace sqlore::model
