// The engine's own time for one question, beside the floors that it cannot go below: embedding the
// question, and SQLite running the query.

#include <array>
#include <filesystem>
#include <map>
#include <random>

#include <SQLiteCpp/SQLiteCpp.h>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "sqlore/engine.hpp"

namespace sqlore {
namespace {

namespace fs = std::filesystem;

constexpr std::array areas{"sales",   "billing", "fleet",   "clinic",    "campus", "hotel",
                           "factory", "payroll", "support", "warehouse", "farm",   "studio",
                           "library", "airline", "bank",    "museum"};
constexpr std::array things{"order",   "invoice",  "vehicle", "visit",    "course",  "booking",
                            "machine", "contract", "ticket",  "shipment", "harvest", "session",
                            "loan",    "flight",   "account", "exhibit"};
constexpr std::array measures{"amount",   "duration", "weight", "rating",
                              "distance", "discount", "margin", "delay"};
constexpr std::array aggregates{"total", "average", "highest", "lowest", "median", "typical"};
constexpr std::array periods{"day",  "week",   "month", "quarter",
                             "year", "region", "owner", "status"};
constexpr const char* lookup = "SELECT status, amount FROM sales_order_0 WHERE id = 1";

std::string table_name(std::size_t i) {
  return fmt::format("{}_{}_{}", areas[i % areas.size()], things[i / areas.size() % things.size()],
                     i / (areas.size() * things.size()));
}

std::string random_question(std::mt19937& random) {
  const auto any = [&](const auto& words) { return words[random() % words.size()]; };
  return fmt::format("What is the {} {} of {} {}s by {} above {}?", any(aggregates), any(measures),
                     any(areas), any(things), any(periods), random() % 100'000);
}

// A database and a folder of these sizes, and an engine that has indexed them.
class World {
 public:
  World(std::size_t tables, std::size_t queries) {
    fs::create_directories(root_);
    std::string script = "BEGIN;";
    for (std::size_t i = 0; i < tables; ++i) {
      script += fmt::format(
          "CREATE TABLE {0} (id INTEGER PRIMARY KEY, parent_id REFERENCES {1}, status TEXT, "
          "created_on "
          "TEXT, amount REAL, {2}_score REAL); INSERT INTO {0} VALUES (1, 1, 'open', '2026-01-01', "
          "5, 1);",
          table_name(i), table_name(i < areas.size() ? i : i - areas.size()),
          measures[i % measures.size()]);
    }
    SQLite::Database(database(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
        .exec(script + "COMMIT");

    std::mt19937 random(1);
    std::string stored = fmt::format(R"([{{"question": "The first order?", "sql": "{}"}})", lookup);
    for (std::size_t i = 1; i < queries; ++i) {
      stored +=
          fmt::format(R"(,{{"question": "{}", "sql": "SELECT sum(amount) FROM {} WHERE id > {}"}})",
                      random_question(random), table_name(random() % tables), i);
    }
    (void)*write_file(root_ / "knowledge/queries/all.json", stored + "]");
    engine_ = *Engine::open({.knowledge = root_ / "knowledge",
                             .private_folder = root_ / ".sqlore",
                             .connections = {{.url = database()}}});
    for (int i = 0; i < 5; ++i) (void)*engine_->context("warm up");
  }
  ~World() {
    engine_.reset();
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  static World& of(std::int64_t tables, std::int64_t queries) {
    static std::map<std::pair<std::int64_t, std::int64_t>, World> worlds;
    return worlds.try_emplace({tables, queries}, tables, queries).first->second;
  }

  Engine& engine() { return *engine_; }
  [[nodiscard]] std::string database() const { return (root_ / "db.sqlite").string(); }

 private:
  fs::path root_ = fs::temp_directory_path() / ("sqlore-bench-" + random_id());
  std::optional<Engine> engine_;
};

void embedding_alone(benchmark::State& state) {
  const std::unique_ptr<Embedder> embedder = *open_embedder({}, {}, {});
  std::mt19937 random(2);
  const auto embed = [&] { return *embedder->embed(std::array{random_question(random)}, {}); };
  embed();
  while (state.KeepRunning()) benchmark::DoNotOptimize(embed());
}

void context(benchmark::State& state) {
  Engine& engine = World::of(state.range(0), state.range(1)).engine();
  std::mt19937 random(2);
  while (state.KeepRunning()) benchmark::DoNotOptimize(*engine.context(random_question(random)));
}

void sqlite_alone(benchmark::State& state) {
  const SQLite::Database database(World::of(10, 100).database());
  while (state.KeepRunning())
    benchmark::DoNotOptimize(SQLite::Statement(database, lookup).executeStep());
}

void guarded_query(benchmark::State& state) {
  Engine& engine = World::of(state.range(0), 100).engine();
  while (state.KeepRunning()) benchmark::DoNotOptimize(*engine.sql({lookup}));
}

void verified_answer(benchmark::State& state) {
  Engine& engine = World::of(10, state.range(0)).engine();
  while (state.KeepRunning())
    benchmark::DoNotOptimize(engine.ask({"The first order?"}).rows.value());
}

BENCHMARK(embedding_alone)->Unit(benchmark::kMicrosecond);
BENCHMARK(context)
    ->ArgNames({"tables", "queries"})
    ->Args({10, 100})
    ->Args({10, 1000})
    ->Args({10, 10'000})
    ->Args({100, 100})
    ->Args({1000, 100})
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(sqlite_alone)->Unit(benchmark::kMicrosecond);
BENCHMARK(guarded_query)->ArgName("tables")->Arg(10)->Arg(1000)->Unit(benchmark::kMicrosecond);
BENCHMARK(verified_answer)
    ->ArgName("queries")
    ->Arg(100)
    ->Arg(10'000)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sqlore
