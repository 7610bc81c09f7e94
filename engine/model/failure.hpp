#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/http.hpp"
#include "base/result.hpp"
#include "model/providers.hpp"

namespace sqlore::model {

// A model behind a URL.
struct Endpoint {
  const Provider* provider;
  std::string_view section;  // of the configuration, for advice: "model" or "embedder"
  std::string name;
  std::string url;
  std::string key;
  std::string key_source;  // the variable or setting that the key came from
};

struct Failure {
  Error error;
  bool transient = false;                         // the same request may succeed later
  std::optional<std::chrono::milliseconds> wait;  // what the server asked for
  std::string objection;  // in lower case, if the server found fault with the request itself

  [[nodiscard]] bool objects_to(std::string_view words) const {
    return objection.find(words) != std::string::npos;
  }
};

// What a server's refusal means. Status 200 stands for an error in the middle of a stream.
[[nodiscard]] Failure diagnose(const HttpResponse& response, const Endpoint& endpoint);

// What a failure of send means.
[[nodiscard]] Failure diagnose(Error error, const Endpoint& endpoint);

// For a body that no such API would send.
[[nodiscard]] Failure not_understood(std::string_view body, const Endpoint& endpoint);

}  // namespace sqlore::model
