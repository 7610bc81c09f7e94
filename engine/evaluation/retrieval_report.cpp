#include "evaluation/retrieval_report.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "context/names.hpp"
#include "evaluation/scratch_knowledge.hpp"
#include "sql/inspect.hpp"
#include "sqlore/engine.hpp"

namespace sqlore {
namespace {

using Cases = std::vector<const Case*>;

constexpr std::size_t default_folds = 5;
constexpr std::size_t examples_counted = 3;
constexpr std::size_t no_limit = 1'000'000'000;

// Some cases to store as verified queries, and the others to ask.
struct Round {
  Cases stored;
  Cases asked;
};

std::vector<Round> rounds_of(std::span<const Case> cases, std::optional<std::size_t> folds) {
  const auto any_in = [&](std::string_view split) {
    return std::ranges::count(cases, split, &Case::split) > 0;
  };
  const bool by_split = !folds && any_in("train") && any_in("test");
  const bool has_templates =
      std::ranges::any_of(cases, [](const Case& one) { return !one.sql_template.empty(); });
  std::vector<Round> rounds(by_split ? 1 : folds.value_or(has_templates ? default_folds : 0));

  // Dealt by a hash: in file order, the phrasings of one query would be spread too evenly.
  for (const Case& one : cases) {
    for (std::size_t i = 0; i < rounds.size() && !one.sql.empty(); ++i) {
      const bool is_asked =
          by_split ? one.split == "test" : hash_of(one.question) % rounds.size() == i;
      if (is_asked) rounds[i].asked.push_back(&one);
      if (by_split ? one.split == "train" : !is_asked) rounds[i].stored.push_back(&one);
    }
  }
  return rounds;
}

class Evaluation {
 public:
  Evaluation(Engine& engine, const RetrievalOptions& options, const Reporter& reporter,
             std::stop_token stop)
      : engine_(engine), options_(options), reporter_(reporter), stop_(std::move(stop)) {}

  // With the folder as it is.
  Status measure(std::span<const Case> cases, bool evidence_was_added) {
    Cases all;
    for (const Case& one : cases) all.push_back(&one);
    std::set<std::string> shapes;
    const std::shared_ptr<const Snapshot> knowledge = engine_.knowledge();
    for (const auto& file : knowledge->files) {
      for (const Query& query : file->queries) shapes.insert(kind_of(query.sql));
    }
    const auto whole = engine_.context(
        cases.front().question,
        {.connection = options_.connection, .budget = no_limit, .schema = SchemaMode::whole},
        stop_);
    if (!whole) return whole.error();
    report_ = {cases.size(), whole->tables.size(), whole->by_meaning};
    report_.whole_schema_tokens = whole->tokens;
    warn_of(cases, "have no gold tables or SQL, and so count for no table figure",
            [](const Case& one) { return one.tables.empty(); });
    warn_of(cases, "name no configured connection, so a table of any connection counts",
            [&](const Case& one) {
              const std::vector<KnownTable>& tables = whole->schema->tables();
              const bool has_several =
                  !tables.empty() && tables.front().connection != tables.back().connection;
              return has_several && !whole->schema->has_connection(one.connection);
            });

    std::vector<double> times;
    Status asked =
        ask(all, Signal::none, [&](const Case& one, const Context& context, Milliseconds took) {
          times.push_back(took.count());
          report_.mean_prompt_tokens +=
              static_cast<double>(context.tokens) / static_cast<double>(cases.size());
          count_tables(one, context, "", "");
          if (!one.sql.empty() && shapes.contains(kind_of(one.sql))) {
            count_example(one, context, "folder_example", "from the folder");
          }
          if (one.evidence.empty()) return;
          const std::string prompt = one_line(context.prompt.whole());
          count("evidence",
                evidence_was_added ? "Evidence in the context, among that of all cases"
                                   : "Evidence in the context",
                one,
                std::ranges::all_of(sentences_of(one.evidence), [&](const std::string& sentence) {
                  return prompt.find(sentence) != std::string::npos;
                }));
        });
    if (!asked) return asked;
    std::ranges::sort(times);
    report_.median_ms = times[times.size() / 2];
    return ablate(all, "", "");
  }

  // With `round.stored` in the folder.
  Status measure(const Round& round, std::string_view how) {
    templates_.clear();
    std::set<std::string> kinds;
    for (const Case* one : round.stored) {
      if (!one->sql_template.empty()) templates_[one_line(one->sql)] = one->sql_template;
    }
    for (const Case* one : round.stored) kinds.insert(kind_of(one->sql));
    Status asked =
        ask(round.asked, Signal::none, [&](const Case& one, const Context& context, Milliseconds) {
          count_tables(one, context, "_stored", fmt::format(", {}", how));
          if (kinds.contains(kind_of(one))) count_example(one, context, "example", how);
        });
    return asked ? ablate(round.asked, "_stored", fmt::format(", {}", how)) : asked;
  }

  RetrievalReport report() && { return std::move(report_); }

 private:
  template <typename Test>
  void warn_of(std::span<const Case> cases, std::string_view what, Test applies) const {
    const auto first = std::ranges::find_if(cases, applies);
    if (first == cases.end()) return;
    reporter_.warn(fmt::format("{} of the cases, first {}, {}",
                               std::ranges::count_if(cases, applies), first->id, what));
  }

  template <typename Visit>
  Status ask(const Cases& cases, Signal without, Visit visit) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      Milliseconds took{};
      const Result<Context> context = timed(took, [&] {
        return engine_.context(cases[i]->question,
                               {.connection = options_.connection, .without = without}, stop_);
      });
      if (!context) {
        return Error{context.error().code,
                     fmt::format("case {}: {}", cases[i]->id, context.error().describe())};
      }
      visit(*cases[i], *context, took);
      if (i % 20 == 0 || i + 1 == cases.size()) {
        reporter_.progress("Evaluating", i + 1, cases.size());
      }
    }
    return Done{};
  }

  Status ablate(const Cases& cases, std::string_view key, std::string_view label) {
    if (!options_.ablate) return Done{};
    for (const NamedSignal& left_out : all_signals) {
      std::string name(left_out.name);
      std::ranges::replace(name, ' ', '_');
      Status asked =
          ask(cases, left_out.signal, [&](const Case& one, const Context& context, Milliseconds) {
            count_tables(one, context, fmt::format("{}_without_{}", key, name),
                         fmt::format("{}, without {}", label, left_out.name));
          });
      if (!asked) return asked;
    }
    return Done{};
  }

  // Queries of one kind serve each other as examples: by stated template, or else by shape.
  [[nodiscard]] std::string kind_of(std::string_view sql) const {
    const auto stated = templates_.find(one_line(sql));
    return stated != templates_.end() ? stated->second : shape_of(sql, generic_dialect());
  }
  [[nodiscard]] std::string kind_of(const Case& one) const {
    return one.sql_template.empty() || templates_.empty() ? kind_of(one.sql) : one.sql_template;
  }

  void count_example(const Case& one, const Context& context, const std::string& key,
                     std::string_view how) {
    const auto first =
        std::span(context.queries).first(std::min(context.queries.size(), examples_counted));
    count(key, fmt::format("Right template in the first {} examples, {}", examples_counted, how),
          one, std::ranges::any_of(first, [&](const auto& query) {
            return kind_of(query.entry->sql) == kind_of(one);
          }));
  }

  void count_tables(const Case& one, const Context& context, std::string_view key,
                    std::string_view label) {
    if (one.tables.empty()) return;
    std::size_t last = 0;
    for (const std::string& gold : one.tables) {
      const auto found = std::ranges::find_if(context.tables, [&](const ChosenTable& chosen) {
        const bool is_elsewhere = context.schema->has_connection(one.connection) &&
                                  chosen.table->connection != one.connection;
        return !is_elsewhere && (fold_case(chosen.table->name) == fold_case(gold) ||
                                 fold_case(chosen.table->name) == bare_name(gold));
      });
      last = std::max(last, found == context.tables.end()
                                ? no_limit
                                : static_cast<std::size_t>(found - context.tables.begin()));
    }
    for (const std::size_t first : {15U, 5U}) {
      count(fmt::format("tables_at_{}{}", first, key),
            fmt::format("All gold tables in the first {}{}", first, label), one, last < first);
    }
  }

  void count(const std::string& key, const std::string& label, const Case& one, bool is_right) {
    auto figure = std::ranges::find(report_.figures, key, &Figure::key);
    if (figure == report_.figures.end()) figure = report_.figures.insert(figure, {key, label});
    ++figure->total;
    if (!is_right) figure->missed.push_back(one.id);
  }

  Engine& engine_;
  const RetrievalOptions& options_;
  const Reporter& reporter_;
  std::stop_token stop_;
  std::map<std::string, std::string> templates_;  // of the stored cases, by their SQL
  RetrievalReport report_;
};

}  // namespace

double Figure::percent() const {
  return 100 * static_cast<double>(total - missed.size()) / static_cast<double>(total);
}

Result<RetrievalReport> evaluate_retrieval(Config config, std::span<const Case> cases,
                                           const RetrievalOptions& options,
                                           const Reporter& reporter, const std::stop_token& stop) {
  const ScratchKnowledge scratch;
  if (const Status copied = scratch.copy(config.knowledge); !copied) return copied.error();
  config.knowledge = scratch.path();
  Result<Engine> engine = Engine::open(std::move(config), reporter);
  if (!engine) return engine.error();

  // A folder with rules of its own is what is being measured.
  const bool adds_evidence =
      engine->knowledge()->counts().rules == 0 &&
      std::ranges::any_of(cases, [](const Case& one) { return !one.evidence.empty(); });
  if (const Status added = adds_evidence ? scratch.add_rules(cases) : Done{}; !added) {
    return added.error();
  }

  Evaluation evaluation(*engine, options, reporter, stop);
  Status measured = evaluation.measure(cases, adds_evidence);
  const std::vector<Round> rounds = rounds_of(cases, options.folds);
  const std::string how =
      rounds.size() == 1 ? "training cases stored" : fmt::format("{}-fold", rounds.size());
  for (const Round& round : rounds) {
    if (measured) measured = scratch.store_queries(round.stored);
    if (measured) measured = evaluation.measure(round, how);
  }
  if (!measured) return measured.error();
  return std::move(evaluation).report();
}

Json to_json(const RetrievalReport& report) {
  Json figures = Json::object();
  for (const Figure& figure : report.figures) {
    figures[figure.key] = {{"label", figure.label},
                           {"percent", std::round(figure.percent() * 100) / 100},
                           {"right", figure.total - figure.missed.size()},
                           {"total", figure.total},
                           {"missed", figure.missed}};
  }
  return {{"status", "ok"},
          {"cases", report.cases},
          {"tables", report.tables},
          {"search", report.by_meaning ? "hybrid" : "keywords"},
          {"figures", figures},
          {"mean_prompt_tokens", std::round(report.mean_prompt_tokens)},
          {"whole_schema_tokens", report.whole_schema_tokens},
          {"median_ms", std::round(report.median_ms * 1000) / 1000}};
}

}  // namespace sqlore
