#include <gmock/gmock.h>

#include "base/text.hpp"
#include "search/value_mask.hpp"
#include "search/value_store.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using Texts = std::vector<std::string>;

Texts values_meant_by(const std::string& question) {
  static const Texts stored{"ACME Corp.",
                            "Birch Corp.",
                            "São Paulo",
                            "New York",
                            "New Mexico",
                            "McDonald's",
                            "IN",
                            "Order Depot",
                            "enterprise",
                            "北京贸易公司",
                            "2026-03-01",
                            "XK-42",
                            "Open Road Travel",
                            "Globex Holdings Group Limited",
                            "Wal-Mart",
                            "Łódź",
                            "02134",
                            "Top Top",
                            "Heather",
                            "NAM",
                            "NO",
                            "USA"};
  ValueIndex index;
  index.add(0, stored);
  Texts found;
  for (const ValueMatch& match :
       index.find(question, {[](std::size_t) { return true; },
                             [](const std::string& term) { return term == "order"; }})) {
    found.push_back(match.value);
  }
  return found;
}

TEST(ValueIndex, FindsValuesAsPeopleTypeThem) {
  for (const auto& [question, value] : {std::pair{"orders of acme", "ACME Corp."},
                                        {"what did Acme Corp buy", "ACME Corp."},
                                        {"sales in sao paulo", "São Paulo"},
                                        {"shops in NEW YORK", "New York"},
                                        {"mcdonalds", "McDonald's"},
                                        {"our enterprises", "enterprise"},
                                        {"entreprise plans", "enterprise"},
                                        {"orders of acem", "ACME Corp."},
                                        {"sao paolo", "São Paulo"},
                                        {"北京贸易的订单", "北京贸易公司"},
                                        {"part xk42", "XK-42"},
                                        {"shipped to IN", "IN"},
                                        {"globex", "Globex Holdings Group Limited"},
                                        {"walmart", "Wal-Mart"},
                                        {"lodz", "Łódź"},
                                        {"in the usa", "USA"},
                                        {"zip 02134", "02134"},
                                        {"the order depot", "Order Depot"}}) {
    EXPECT_THAT(values_meant_by(question), ElementsAre(value)) << question;
  }
}

TEST(ValueIndex, OrdinaryWordsAndNumbersAreNoValues) {
  for (const char* question : {"orders in 2026", "In March", "the acne rate", "top 42",
                               "the weather", "names with no orders", ""}) {
    EXPECT_THAT(values_meant_by(question), IsEmpty()) << question;
  }
}

TEST(ValueMask, MasksKnownValuesNamesAndNumbers) {
  ValueMask mask;
  const auto masked = [&](const char* question) { return join(mask.mask(question), " "); };
  const char* sql = "SELECT 1 FROM t WHERE city LIKE '%La Paz%' AND status = 'open'";
  mask.add("Orders in La Paz", sql);
  EXPECT_EQ(masked("Top 5 open orders in la paz?"), "top 0 open orders in x");
  EXPECT_EQ(masked("Who runs the Bank of Lima, and since when?"), "who runs the x and since when");
  EXPECT_EQ(masked("Total Revenue By Region"), "total revenue by region");
  mask.remove("Orders in La Paz", sql);
  EXPECT_EQ(masked("in la paz"), "in la paz");
}

class StoredValue : public ::testing::Test {
 protected:
  // The values of `column`, as a new process would find them.
  Texts read(const std::string& column, const AccessRules& rules = {},
             std::chrono::milliseconds time = 60s) {
    Database database({.url = (scratch / "db").string(), .rules = rules}, {});
    ValueStore store(database, scratch / "private");
    store.refresh(must(database.catalog()), time, {}, {});
    last = store.values_of("t");
    if (!last) return {};
    const auto found = std::ranges::find(last->columns, column, &ColumnValues::column);
    return found == last->columns.end() ? Texts() : found->values;
  }

  Scratch scratch;
  std::shared_ptr<const TableValues> last;
};

TEST_F(StoredValue, AreCachedAndReadAgainAfterAChange) {
  scratch.run_sql("db", "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('x'), ('x'), (NULL)");
  EXPECT_THAT(read("a"), ElementsAre("x"));
  EXPECT_TRUE(last->columns[0].complete);
  EXPECT_THAT(read("a", {}, 0ms), ElementsAre("x"));
  scratch.run_sql("db", "INSERT INTO t VALUES ('y'), (zeroblob(9000))");
  EXPECT_THAT(read("a"), ElementsAre("x", "y"));
  EXPECT_FALSE(last->columns[0].complete);
}

TEST_F(StoredValue, AListThatCouldNotBeReadAgainIsNoLongerCalledWhole) {
  scratch.run_sql("db", "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('x')");
  read("a");
  scratch.run_sql("db", "INSERT INTO t VALUES ('y')");
  EXPECT_THAT(read("a", {}, 0ms), ElementsAre("x"));
  EXPECT_FALSE(last->columns[0].complete);
}

TEST_F(StoredValue, ADamagedCacheIsReadAgain) {
  scratch.run_sql("db", "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('x')");
  read("a");
  const std::string file = scratch.files("private/cache").at(0);
  scratch.write(file, scratch.read(file).replace(scratch.read(file).find("rows"), 4, "rose"));
  EXPECT_THAT(read("a"), ElementsAre("x"));
}

TEST_F(StoredValue, SecretsAreNeverReadAndAColumnHiddenLaterLeavesTheCache) {
  scratch.run_sql("db",
                  "CREATE TABLE t (a TEXT, note TEXT, PasswordHash TEXT); INSERT INTO t VALUES "
                  "('x', 'LATER', 'NEVER')");
  EXPECT_THAT(read("note"), ElementsAre("LATER"));
  const std::string file = scratch.files("private/cache").at(0);
  EXPECT_THAT(scratch.read(file), Not(HasSubstr("NEVER")));
  EXPECT_THAT(read("note", {.hidden_columns = {{"t", {"note"}}}}, 0ms), IsEmpty());
  EXPECT_THAT(scratch.read(file), Not(HasSubstr("LATER")));
}

TEST_F(StoredValue, OnlyTheStartOfALargeTableIsRead) {
  scratch.run_sql("db", R"(CREATE TABLE t (kind TEXT, name TEXT);
    INSERT INTO t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 110000)
      SELECT iif(i > 100000, 'late', 'early'), 'n' || i FROM n;
    CREATE VIEW endless AS WITH RECURSIVE n(s) AS (SELECT 'a' UNION ALL SELECT s FROM n) SELECT max(s) AS s FROM n)");
  EXPECT_THAT(read("kind"), ElementsAre("early"));
  EXPECT_FALSE(last->columns[0].complete);
  EXPECT_THAT(read("name"), SizeIs(most_values_a_column));
}

}  // namespace
}  // namespace sqlore::testing
