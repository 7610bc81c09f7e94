#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "base/result.hpp"
#include "context/context.hpp"
#include "context/prompt_template.hpp"
#include "context/retrieval.hpp"
#include "tool/tool.hpp"

namespace sqlore {

enum class SchemaMode {
  automatic,  // whole up to 20 tables if that fits, else relevant
  whole,      // as far as the budget allows, and before any other layer
  relevant,   // the best tables and a map of the others
};

struct ContextSettings {
  SchemaMode schema = SchemaMode::automatic;
  std::optional<std::size_t> max_tables;  // unset: 15, where only the relevant ones are given
  std::size_t max_queries = 3;
  std::size_t max_learnings = 5;
  std::size_t max_documents = 3;
  bool send_values = true;  // false: nothing that the database stores goes to a model
};

// What to retrieve so that these settings can be met.
[[nodiscard]] RetrievalRequest retrieval_for(std::string question, std::string connection,
                                             const ContextSettings& settings);

struct ContextRequest {
  ContextSettings settings;
  std::size_t budget = 0;  // tokens of the prompt
  bool can_call_tools = true;
  std::span<const Tool> custom_tools;
};

// Shares one token budget among the six layers and writes the system prompt.
class ContextBuilder {
 public:
  explicit ContextBuilder(PromptTemplate prompt) : prompt_(std::move(prompt)) {}

  // Fails with Code::usage if the budget does not even hold the instructions.
  [[nodiscard]] Result<Context> build(const Retrieved& found, const ContextRequest& request) const;

 private:
  PromptTemplate prompt_;
};

}  // namespace sqlore
