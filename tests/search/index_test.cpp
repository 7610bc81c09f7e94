#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "search/hybrid_index.hpp"
#include "search/vector_cache.hpp"
#include "search/words.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The real embedder, counting its work. With `reversed` it is another model of the same width.
struct CountingEmbedder : Embedder {
  [[nodiscard]] std::string id() const override { return real->id(); }

  Result<std::vector<Embedding>> embed(std::span<const std::string> texts,
                                       const std::stop_token& stop) override {
    if (embedded + texts.size() > quota) return Error{Code::quota_exhausted, "quota"};
    embedded += texts.size();
    std::vector<Embedding> vectors = must(real->embed(texts, stop));
    for (Embedding& vector : vectors) {
      if (reversed) std::ranges::reverse(vector);
    }
    return vectors;
  }

  std::unique_ptr<Embedder> real = must(open_embedder({}, {}, {}));
  std::size_t embedded = 0;
  std::size_t quota = 1000;
  bool reversed = false;
};

class Hybrid : public ::testing::Test {
 protected:
  static HybridIndex index_of(const std::vector<std::string>& texts) {
    HybridIndex index("things");
    for (const std::string& text : texts) index.add(text, search_terms(text));
    return index;
  }

  Status embed(HybridIndex& index) { return index.embed({embedder, scratch / "cache", reporter}); }

  std::vector<Slot> best(const HybridIndex& index, const std::string& text, std::size_t count = 1) {
    const Probe probe{search_terms(text), must(embedder.real->embed({&text, 1}, {})).front()};
    std::vector<Slot> slots;
    for (const Match& match : index.search(probe, count, [](Slot) { return true; })) {
      slots.push_back(match.slot);
    }
    return slots;
  }

  const std::vector<std::string> texts{"monthly revenue by region", "employees who resigned",
                                       "stock level of part XK42", "每个城市的客户数量",
                                       "上个月的订单总额"};
  Scratch scratch;
  Reporter reporter;
  CountingEmbedder embedder;
};

TEST_F(Hybrid, FindsByMeaningByKeywordAndInChinese) {
  HybridIndex index = index_of(texts);
  must(embed(index));
  EXPECT_THAT(best(index, "staff that quit their jobs"), ElementsAre(1));
  EXPECT_THAT(best(index, "xk42"), ElementsAre(2));
  EXPECT_THAT(best(index, "有多少客户"), ElementsAre(3));
  EXPECT_THAT(best(index, "订单总额是多少"), ElementsAre(4));
}

TEST_F(Hybrid, ARemovedDocumentIsGoneAndItsTwinStays) {
  HybridIndex index = index_of({"late orders", "late orders"});
  must(embed(index));
  index.remove(0);
  EXPECT_THAT(best(index, "late orders", 5), ElementsAre(1));
  index.remove(1);
  EXPECT_THAT(best(index, "late orders", 5), IsEmpty());
}

TEST_F(Hybrid, EmbedsOnlyWhatTheCacheLacks) {
  HybridIndex first = index_of(texts);
  must(embed(first));
  HybridIndex second = index_of({"something new", texts[1]});
  must(embed(second));
  EXPECT_EQ(embedder.embedded, texts.size() + 1);
  EXPECT_THAT(best(second, "staff that quit", 5), ElementsAre(1, 0));
}

TEST_F(Hybrid, RebuildsADamagedCache) {
  HybridIndex first = index_of(texts);
  must(embed(first));
  const std::string file = scratch.files("cache").at(0);
  std::string bytes = scratch.read(file);
  bytes[bytes.size() / 2] ^= 0x40;
  scratch.write(file, bytes);

  HybridIndex second = index_of(texts);
  must(embed(second));
  EXPECT_EQ(embedder.embedded, 2 * texts.size());
  EXPECT_THAT(best(second, "staff that quit"), ElementsAre(1));
}

TEST_F(Hybrid, KeepsWhatWasFinishedBeforeAFailure) {
  std::vector<std::string> many(150);
  for (std::size_t i = 0; i < many.size(); ++i) many[i] = "item " + std::to_string(i);
  embedder.quota = 140;
  HybridIndex first = index_of(many);
  EXPECT_EQ(error_of(embed(first)).code, Code::quota_exhausted);

  embedder.quota = many.size();
  HybridIndex second = index_of(many);
  must(embed(second));
  EXPECT_EQ(embedder.embedded, many.size());
}

TEST_F(Hybrid, AnotherModelUnderTheSameNameEmptiesTheCache) {
  std::string warned;
  reporter.warn = [&](std::string_view message) { warned = message; };
  const auto folder = must(open_vector_cache(scratch / "private", embedder, reporter, {}));
  const auto old_vectors = scratch.write((folder / "old.hnsw").string(), "");
  must(open_vector_cache(scratch / "private", embedder, reporter, {}));
  EXPECT_TRUE(std::filesystem::exists(old_vectors));

  embedder.reversed = true;
  must(open_vector_cache(scratch / "private", embedder, reporter, {}));
  EXPECT_FALSE(std::filesystem::exists(old_vectors));
  EXPECT_THAT(warned, ::testing::HasSubstr("embedder has changed"));
}

TEST(Keywords, RareWordsCountMoreAndAFullMatchScoresAboutOne) {
  KeywordIndex index;
  for (const char* text : {"red apple", "red pear", "red plum", "green fig"}) {
    index.add(search_terms(text));
  }
  const std::vector<float> scores = index.scores(search_terms("red fig"));
  EXPECT_GT(scores[3], scores[0]);
  EXPECT_NEAR(index.scores(search_terms("green figs"))[3], 1, 0.01);
  EXPECT_THAT(index.scores(search_terms("the")), ::testing::Each(0));
}

TEST(Vectors, AgreesWithAnExactScan) {
  std::mt19937 random(7);
  std::normal_distribution<float> normal;
  const auto unit_vector = [&] {
    Embedding vector(16);
    for (float& value : vector) value = normal(random);
    const float length =
        std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F));
    for (float& value : vector) value /= length;
    return vector;
  };
  VectorIndex index;
  std::vector<VectorIndex::Key> keys(500);
  std::iota(keys.begin(), keys.end(), 0);
  for (const VectorIndex::Key key : keys) index.add(key, unit_vector());

  for (int trial = 0; trial < 20; ++trial) {
    const Embedding probe = unit_vector();
    const auto exact =
        std::ranges::max(keys, {}, [&](auto key) { return index.similarity(key, probe); });
    EXPECT_THAT(index.nearest(probe, 1, [](auto) { return true; }), ElementsAre(exact));
  }
}

}  // namespace
}  // namespace sqlore::testing
