#include <numeric>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "model/default_model.hpp"
#include "model/embedder.hpp"
#include "model/wordpiece.hpp"
#include "support/http_server.hpp"
#include "support/results.hpp"
#include "support/scratch.hpp"
#include "support/variable.hpp"

namespace sqlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string real_file(std::string_view name) {
  return must(read_file(must(model::fetch_default_model({}, {})) / name, 1U << 30U));
}

float cosine(const Embedding& a, const Embedding& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

TEST(WordPiece, SplitsAsBertDoes) {
  const model::WordPiece words("[UNK]\n[CLS]\n[SEP]\ncafe\n##s\n$\n订\n单\nc\n##afe\n");
  EXPECT_THAT(words.encode("CAFÉS$ca\u200Bfe\u00A0订单", 99), ElementsAre(1, 3, 4, 5, 3, 6, 7, 2));
  EXPECT_THAT(words.encode("cafex \xFF cafe" + std::string(97, 's'), 99), ElementsAre(1, 0, 0, 2));
  EXPECT_THAT(words.encode("cafes cafes", 5), ElementsAre(1, 3, 4, 3, 2));
  EXPECT_THAT(words.encode("", 5), ElementsAre(1, 2));
  EXPECT_THAT(model::WordPiece("[UNK]\n[CLS]\n[SEP]\na\nA").encode("A a", 9),
              ElementsAre(1, 4, 3, 2));
}

TEST(LocalEmbedder, PutsLikeMeaningsTogether) {
  const std::vector<std::string> texts{"Which clients paid the most?", "top customers by spending",
                                       "rainfall in the mountains", "", std::string(1 << 20, '?')};
  const auto vectors = must(must(open_embedder({}, {}, {}))->embed(texts, {}));
  for (const Embedding& vector : vectors) {
    EXPECT_EQ(vector.size(), 384U);
    EXPECT_NEAR(cosine(vector, vector), 1, 1e-5);
  }
  EXPECT_GT(cosine(vectors[0], vectors[1]), 0.4);
  EXPECT_LT(cosine(vectors[0], vectors[2]), 0.15);
}

TEST(LocalEmbedder, AVectorDoesNotDependOnItsNeighbours) {
  const auto embedder = must(open_embedder({}, {}, {}));
  std::vector<std::string> texts(20);
  for (std::size_t i = 1; i < texts.size(); ++i) texts[i] = texts[i - 1] + " order";
  const auto together = must(embedder->embed(texts, {}));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    EXPECT_EQ(must(embedder->embed({&texts[i], 1}, {})).front(), together[i]);
  }
  std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(error_of(embedder->embed(texts, stop.get_token())).code, Code::cancelled);
}

TEST(LocalEmbedder, UsesAFolderAndKnowsItByContent) {
  const Scratch folder;
  const EmbedderSettings settings{.folder = folder.path()};
  const std::vector<std::string> texts{"orders"};
  EXPECT_EQ(error_of(open_embedder(settings, {}, {})).code, Code::configuration);

  folder.write("vocab.txt", real_file("vocab.txt"));
  folder.write("model.onnx", "not a graph");
  const auto broken = must(open_embedder(settings, {}, {}));
  EXPECT_THAT(error_of(broken->embed(texts, {})).message, HasSubstr("embedder.folder"));

  folder.write("model.onnx", real_file("model.onnx"));
  const auto whole = must(open_embedder(settings, {}, {}));
  EXPECT_NE(whole->id(), broken->id());
  EXPECT_TRUE(whole->embed(texts, {}));
}

// A hub on loopback, and an empty cache.
struct Download : ::testing::Test {
  ServedResponse vocabulary{.body = real_file("vocab.txt")};
  ServedResponse graph{.body = real_file("model.onnx")};
  HttpServer hub{[this](const ServedRequest& request) -> ServedResponse {
    if (request.path == "/stored") return graph;
    if (request.path.ends_with("/resolve/main/vocab.txt")) return vocabulary;
    return {.status = 302, .headers = {{"Location", "/stored"}}};
  }};
  Scratch cache;
  Variable endpoint{"HF_ENDPOINT", hub.url()};
  Variable online{"HF_HUB_OFFLINE", ""};
  Variable cache_home{"XDG_CACHE_HOME", cache.path()};
};

TEST_F(Download, HappensOnceAndShowsProgress) {
  std::size_t left = 1;
  must(open_embedder({}, {.progress = [&](auto, auto done, auto total) { left = total - done; }},
                     {}));
  EXPECT_EQ(left, 0U);
  must(open_embedder({}, {}, {}));
  EXPECT_EQ(hub.requests().size(), 3U);

  const std::string cached = "sqlore/all-MiniLM-L6-v2-int8/model.onnx";
  cache.write(cached, "cut short");
  must(open_embedder({}, {}, {}));
  EXPECT_EQ(std::filesystem::file_size(cache / cached), graph.body.size());
}

TEST_F(Download, KeepsNothingThatIsWrong) {
  std::string altered = vocabulary.body;
  altered[9] = '!';
  for (const ServedResponse& response :
       {ServedResponse{.body = altered}, ServedResponse{.body = altered + "more"},
        ServedResponse{.status = 404},
        ServedResponse{.body = "[PAD]", .ending = ServedResponse::Ending::drop}}) {
    const HttpServer faulty(in_turn({response}));
    const Variable faulty_endpoint("HF_ENDPOINT", faulty.url());
    EXPECT_EQ(error_of(open_embedder({}, {}, {})).code, Code::network);
    EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
  }
}

TEST_F(Download, CanBeForbidden) {
  const Variable offline("HF_HUB_OFFLINE", "1");
  EXPECT_EQ(error_of(open_embedder({}, {}, {})).code, Code::network);
  EXPECT_EQ(must(open_embedder({.provider = EmbedderSettings::Provider::none}, {}, {})), nullptr);
  EXPECT_TRUE(hub.requests().empty());
}

}  // namespace
}  // namespace sqlore::testing
