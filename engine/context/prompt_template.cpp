#include "context/prompt_template.hpp"

#include <fmt/format.h>
#include <inja/inja.hpp>

#include "base/hash.hpp"

namespace sqlore {
namespace {

constexpr std::string_view divider = "{# per question #}";

Error template_error(const std::exception& failure) {
  const std::string_view message = failure.what();
  return {Code::configuration,
          fmt::format("in the prompt template: {}", message.substr(message.find("] ") + 2))};
}

}  // namespace

struct PromptTemplate::Parsed {
  inja::Environment environment;
  inja::Template whole;
  std::string mark = random_id();  // stands for the divider; no field can hold it
};

Result<PromptTemplate> PromptTemplate::parse(std::string_view text) {
  PromptTemplate result;
  result.parsed_ = std::make_shared<Parsed>();
  inja::Environment& environment = result.parsed_->environment;
  environment.set_trim_blocks(true);
  environment.set_line_statement("%%%");  // Inja's own "##" is a Markdown heading
  environment.set_search_included_templates_in_files(false);

  std::string source(text);
  if (const std::size_t at = source.find(divider); at != std::string::npos) {
    source.insert(at, result.parsed_->mark);
  }
  try {
    result.parsed_->whole = environment.parse(source);
  } catch (const std::exception& failure) {
    return template_error(failure);
  }
  if (const Result<Prompt> trial = result.render({}); !trial) return trial.error();
  return result;
}

Result<Prompt> PromptTemplate::render(const PromptFields& fields) const {
  if (!parsed_) {
    static const PromptTemplate standard = *parse(default_text());
    return standard.render(fields);
  }
  const inja::json data{{"dialect", fields.dialect},
                        {"dialect_rules", fields.dialect_rules},
                        {"date", fields.date},
                        {"can_call_tools", fields.can_call_tools},
                        {"whole_schema", fields.whole_schema},
                        {"all_rules", fields.all_rules},
                        {"connections", fields.connections},
                        {"tables", fields.tables},
                        {"catalog_map", fields.catalog_map},
                        {"values", fields.values},
                        {"rules", fields.rules},
                        {"queries", fields.queries},
                        {"learnings", fields.learnings},
                        {"documents", fields.documents},
                        {"tools", fields.tools}};
  try {
    const std::string text = parsed_->environment.render(parsed_->whole, data);
    const std::size_t at = text.find(parsed_->mark);
    if (at == std::string::npos) return Prompt{.per_question = text};
    return Prompt{text.substr(0, at), text.substr(at + parsed_->mark.size())};
  } catch (const std::exception& failure) {
    return template_error(failure);
  }
}

}  // namespace sqlore
