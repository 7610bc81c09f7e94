#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/result.hpp"
#include "cli/commands.hpp"

namespace sqlore::cli {

struct BatchItem {
  std::string input;
  std::string connection;
};

// Fills in the line to print. Returns an error only if the item could not be worked on at all: a
// refusal, a wrong query and an unanswered question are results.
using BatchWork = std::function<std::optional<Error>(const BatchItem& item, Json& line)>;

// Reads `field` from each line of --batch, and prints one JSON line for each as it is done. The
// exit status is 0 unless a line could not be read or worked on.
int run_batch(const Session& session, std::string_view field, const BatchWork& work);

}  // namespace sqlore::cli
