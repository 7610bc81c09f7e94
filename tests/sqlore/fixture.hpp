#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "sqlore/engine.hpp"
#include "support/results.hpp"
#include "support/scripted_model.hpp"
#include "support/shop.hpp"

namespace sqlore::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using Outcome = Answer::Outcome;

// A real engine on the shop, with the real embedder and a scripted model over HTTP.
class EngineTest : public ::testing::Test {
 protected:
  EngineTest() { restart(); }

  // Opens the engine anew, with `more` in its configuration.
  void restart(const std::string& more = {}) {
    shop.configure(more + "\n" + model_at(model.url()));
    reopen();
  }

  void reopen() {
    Reporter reporter;
    reporter.warn = [this](std::string_view message) { warnings.emplace_back(message); };
    engine = must(Engine::open(must(load_config({.config = shop / "sqlore.yaml"})), reporter));
  }

  Answer ask(const std::string& question, const std::vector<Reply>& replies = {},
             const std::string& conversation = {}) {
    for (const Reply& reply : replies) model.add(reply);
    return engine->ask({.text = question, .conversation = conversation});
  }

  Context context(const std::string& question, const ContextOptions& options = {}) {
    return must(engine->context(question, options));
  }

  std::string prompt(const std::string& question) { return context(question).prompt.whole(); }
  [[nodiscard]] std::string last_request() const { return model.requests().back(); }

  static Cell only_cell(const Answer& answer) { return answer.rows.value().rows.at(0).at(0); }

  Shop shop;
  ScriptedModel model;
  std::vector<std::string> warnings;
  std::optional<Engine> engine;
};

}  // namespace sqlore::testing
