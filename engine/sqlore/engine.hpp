#pragma once

#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "agent/agent.hpp"
#include "agent/answer.hpp"
#include "base/reporter.hpp"
#include "base/result.hpp"
#include "context/context.hpp"
#include "knowledge/folder.hpp"
#include "sqlore/config.hpp"
#include "tool/tool.hpp"

namespace sqlore {

struct SqlRequest {
  std::string sql;
  std::string connection;  // empty: the only one, or the only one that has the query's tables
  bool dry_run = false;
};

struct SqlResult {
  std::string sql;  // as run
  std::string connection;
  std::vector<std::string> repairs;
  Rows rows;  // none after a dry run
};

struct SearchHit {
  std::string kind;  // table, rule, query, learning or document
  Source source;     // only an id for a table without notes
  std::string title;
  float score = 0;
};

struct Taught {
  Saved saved;
  std::vector<std::string> notes;  // repairs, and why it will not answer by itself
};

// The whole product behind one door. Databases, the embedder and the model are opened when they
// are first needed. Safe from any thread, except for add_tool.
class Engine {
 public:
  [[nodiscard]] static Result<Engine> open(Config config, Reporter reporter = {});
  ~Engine();
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;

  // Offers the model one more tool. Call it before asking.
  Status add_tool(Tool tool);

  [[nodiscard]] Answer ask(const Question& question, const OnEvent& on_event = {},
                           const std::stop_token& stop = {});

  [[nodiscard]] Result<Context> context(std::string_view question,
                                        const ContextOptions& options = {},
                                        const std::stop_token& stop = {});

  // Through the same guard as a model's query.
  [[nodiscard]] Result<SqlResult> sql(const SqlRequest& request, const std::stop_token& stop = {});

  // Best first, of every kind. What is unrelated is no hit.
  [[nodiscard]] Result<std::vector<SearchHit>> search(std::string_view text,
                                                      std::string_view connection = {},
                                                      std::size_t limit = 10,
                                                      const std::stop_token& stop = {});

  // Checks the query and stores it as verified, in place of any other for that question.
  Result<Taught> teach(std::string_view question, std::string_view sql,
                       std::string_view connection = {}, const std::stop_token& stop = {});

  // The folder as it is now. Its problems go to the reporter, each once.
  [[nodiscard]] std::shared_ptr<const Snapshot> knowledge();

  // Empty if there is none.
  [[nodiscard]] Result<std::string> latest_conversation();

 private:
  struct Parts;
  explicit Engine(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace sqlore
