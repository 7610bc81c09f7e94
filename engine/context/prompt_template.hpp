#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sqlore {

// What a template can use, under these names. Each layer is ready text, empty if it has nothing.
struct PromptFields {
  std::string dialect;
  std::string dialect_rules;
  std::string date;
  bool can_call_tools = true;
  bool whole_schema = false;  // `tables` is then the same for every question
  bool all_rules = false;     // and so is `rules`
  std::string connections;
  std::string tables;
  std::string catalog_map;
  std::string values;
  std::string rules;
  std::string queries;
  std::string learnings;
  std::string documents;
  std::string tools;
};

struct Prompt {
  std::string stable;        // a provider may cache it
  std::string per_question;  // follows it

  [[nodiscard]] std::string whole() const { return stable + per_question; }
};

// The system prompt, as an Inja template. What comes before a line `{# per question #}` is its
// stable part.
class PromptTemplate {
 public:
  // The default one.
  PromptTemplate() = default;

  [[nodiscard]] static std::string_view default_text();

  // Fails with Code::configuration, naming the line, for a mistake or an unknown field.
  [[nodiscard]] static Result<PromptTemplate> parse(std::string_view text);

  [[nodiscard]] Result<Prompt> render(const PromptFields& fields) const;

 private:
  struct Parsed;
  std::shared_ptr<Parsed> parsed_;  // null for the default, which is parsed on first use
};

}  // namespace sqlore
