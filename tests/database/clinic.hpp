#pragma once

#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "database/database.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore::testing {

// A small database whose restricted values all hold the word PRIVATE.
class Clinic : public ::testing::Test {
 protected:
  Clinic() {
    execute(R"(
      CREATE TABLE pets (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, chip TEXT, pet_kind TEXT);
      CREATE TABLE visits (id INTEGER PRIMARY KEY, pet_id INTEGER REFERENCES pets, fee INTEGER,
                           reason TEXT, last_update TEXT);
      CREATE TABLE wages (vet TEXT, pay TEXT);
      CREATE INDEX pets_by_chip ON pets (chip);
      INSERT INTO pets VALUES (1, 'Rex', 'PRIVATE-9', 'dog'), (2, 'Tom', 'PRIVATE-1', 'cat');
      INSERT INTO visits VALUES (1, 1, 30, 'drop; table', '2025-01-01'),
                                (2, 1, 50, 'limp', '2025-02-01'), (3, 2, 20, 'fee', '2025-03-01');
      INSERT INTO wages VALUES ('A', 'PRIVATE-100');)");
  }

  void execute(const std::string& script) const { scratch.run_sql("clinic.db", script); }

  [[nodiscard]] Database open(AccessRules rules = {}, QueryLimits limits = {}) const {
    return {{.url = (scratch / "clinic.db").string(), .rules = std::move(rules)}, limits};
  }

  static AccessRules usual_rules() {
    return {.denied_tables = {"wages"}, .hidden_columns = {{"pets", {"chip"}}}};
  }

  static Result<Rows> ask(Database& database, std::string_view sql) {
    const auto query = database.check(sql);
    return query ? database.run(*query) : query.error();
  }

  // Rows as "1,Rex;2,Tom", or the name of the error's code.
  static std::string text_of(const Result<Rows>& result) {
    if (!result) return std::string(name_of(result.error().code));
    std::string text;
    for (const Row& row : result->rows) {
      for (const Cell& cell : row) text += to_text(cell) + ",";
      text.back() = ';';
    }
    return text.substr(0, text.size() - 1);
  }

  struct Case {
    std::string sql;
    std::string outcome;  // as text_of gives it
  };

  static void expect(Database& database, std::initializer_list<Case> cases) {
    for (const auto& [sql, outcome] : cases) {
      const Result<Rows> result = ask(database, sql);
      EXPECT_EQ(text_of(result), outcome) << sql << "\n" << (result ? "" : result.error().message);
    }
  }

  Scratch scratch;
};

}  // namespace sqlore::testing
