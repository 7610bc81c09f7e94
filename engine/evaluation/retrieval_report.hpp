#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/reporter.hpp"
#include "base/result.hpp"
#include "evaluation/cases.hpp"
#include "sqlore/config.hpp"

namespace sqlore {

// The share of the cases that it applies to which were got right.
struct Figure {
  std::string key;
  std::string label;
  std::size_t total = 0;
  std::vector<std::string> missed;  // ids

  [[nodiscard]] double percent() const;
};

struct RetrievalReport {
  std::size_t cases = 0;
  std::size_t tables = 0;
  bool by_meaning = false;
  std::vector<Figure> figures;  // those that apply to any case
  double mean_prompt_tokens = 0;
  std::size_t whole_schema_tokens = 0;  // of a prompt with every table
  double median_ms = 0;                 // of one context
};

struct RetrievalOptions {
  std::string connection;  // empty: no question is told which database it is about

  // Unset: by the cases' split if there is one, else five folds if they have templates.
  std::optional<std::size_t> folds;
  bool ablate = false;
};

// Measures how well contexts serve these cases. It calls no chat model, and works on a copy of the
// knowledge folder. docs/retrieval.md defines the figures.
[[nodiscard]] Result<RetrievalReport> evaluate_retrieval(Config config, std::span<const Case> cases,
                                                         const RetrievalOptions& options,
                                                         const Reporter& reporter,
                                                         const std::stop_token& stop);

[[nodiscard]] Json to_json(const RetrievalReport& report);

}  // namespace sqlore
