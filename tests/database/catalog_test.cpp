#include <fmt/format.h>

#include "database/clinic.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using Introspection = Clinic;

template <typename T>
std::vector<std::string> each(const std::vector<T>& items, std::string T::* field) {
  std::vector<std::string> values;
  values.reserve(items.size());
  for (const T& item : items) values.push_back(item.*field);
  return values;
}

TEST_F(Introspection, ReadsColumnsAndKeys) {
  execute(R"(CREATE TABLE "Ward Beds" (bed INT, ward TEXT NOT NULL DEFAULT 'A',
                                       PRIMARY KEY (ward, bed)) WITHOUT ROWID;
             CREATE TABLE stays (id INTEGER PRIMARY KEY AUTOINCREMENT, w, b,
                                 pet REFERENCES PETS (ID), lost REFERENCES nowhere,
                                 FOREIGN KEY (w, b) REFERENCES "ward beds");
             CREATE VIEW names AS SELECT name FROM pets)");
  const auto catalog = must(open().catalog());
  EXPECT_THAT(each(catalog->tables, &Table::name),
              ElementsAre("names", "pets", "stays", "visits", "wages", "Ward Beds"));
  EXPECT_TRUE(catalog->find("NAMES")->is_view);
  EXPECT_EQ(catalog->find("nowhere"), nullptr);

  const Column& ward = *catalog->find("ward beds")->find("WARD");
  EXPECT_EQ(ward.type, "TEXT");
  EXPECT_EQ(ward.default_value, "'A'");
  EXPECT_TRUE(ward.primary_key && !ward.nullable);

  const auto& keys = catalog->find("stays")->foreign_keys;
  ASSERT_THAT(each(keys, &ForeignKey::table), ElementsAre("pets", "Ward Beds"));
  EXPECT_THAT(keys[0].references, ElementsAre("id"));
  EXPECT_THAT(keys[1].columns, ElementsAre("w", "b"));
  EXPECT_THAT(keys[1].references, ElementsAre("ward", "bed"));
}

TEST_F(Introspection, AttachesCommentsToWhatTheyDescribe) {
  execute(R"(CREATE TABLE bills ( -- One a visit.
               -- Never reused.
               id INTEGER,
               cents DECIMAL(9, 0), -- Before tax.
               /* In
                  UTC. */
               sent TEXT DEFAULT '--' /* Or never. */,
               a, /* The second. */ b,
               paid -- 0 or 1.
             ))");
  const auto catalog = must(open().catalog());
  EXPECT_EQ(catalog->find("bills")->comment, "One a visit.");
  EXPECT_THAT(each(catalog->find("bills")->columns, &Column::comment),
              ElementsAre("Never reused.", "Before tax.", "In UTC. Or never.", "", "The second.",
                          "0 or 1."));
}

TEST_F(Introspection, LeavesOutWhatIsRestrictedAndWhatLeadsToIt) {
  execute(R"(CREATE TABLE links (vet REFERENCES wages (vet), -- See wages.
                                 tag REFERENCES pets (chip)))");
  const auto catalog = must(open(usual_rules()).catalog());
  EXPECT_THAT(each(catalog->tables, &Table::name), ElementsAre("links", "pets", "visits"));
  EXPECT_THAT(each(catalog->find("pets")->columns, &Column::name),
              ElementsAre("id", "name", "pet_kind"));
  EXPECT_THAT(catalog->find("links")->foreign_keys, IsEmpty());
  EXPECT_EQ(catalog->find("links")->columns[0].comment, "");
  EXPECT_THAT(catalog->denied_tables, ElementsAre("wages"));
  EXPECT_THAT(each(catalog->hidden_columns, &HiddenColumn::column), ElementsAre("chip"));
  EXPECT_THAT(catalog->warnings, IsEmpty());
}

TEST_F(Introspection, WarnsOfIdleRulesAndBrokenViews) {
  execute("CREATE VIEW broken AS SELECT * FROM gone; CREATE VIEW loop AS SELECT * FROM loop");
  const auto catalog =
      must(open({.denied_tables = {"wagez", "tmp_*"}, .hidden_columns = {{"pets", {"chop"}}}})
               .catalog());
  EXPECT_EQ(catalog->tables.size(), 3U);
  EXPECT_THAT(catalog->warnings, ElementsAre(HasSubstr("wagez"), HasSubstr("pets.chop"),
                                             HasSubstr("broken"), HasSubstr("loop")));
}

TEST_F(Introspection, IsRedoneOnlyWhenTheSchemaChanges) {
  Database database = open();
  const auto first = must(database.catalog());
  execute("DELETE FROM visits");
  EXPECT_EQ(must(database.catalog()), first);

  std::string script = "BEGIN;";
  for (int n = 0; n < 1000; ++n)
    script += fmt::format("CREATE TABLE t{} (pet REFERENCES pets);", n);
  execute(script + "COMMIT");
  EXPECT_EQ(must(database.catalog())->tables.size(), 1003U);
  EXPECT_EQ(first->tables.size(), 3U);
}

}  // namespace
}  // namespace sqlore::testing
