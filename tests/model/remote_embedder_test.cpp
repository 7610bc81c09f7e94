#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "model/embedder.hpp"
#include "support/http_server.hpp"
#include "support/results.hpp"

namespace sqlore::testing {
namespace {

std::unique_ptr<Embedder> open(const HttpServer& server, std::size_t dimensions = 0,
                               const std::string& name = "tiny") {
  return must(open_embedder({.provider = EmbedderSettings::Provider::openai,
                             .name = name,
                             .url = server.url(),
                             .api_key = "key",
                             .dimensions = dimensions},
                            {}, {}));
}

// Gives (length, 1) for each input, last first, and refuses without saying why.
ServedResponse strict_server(const ServedRequest& request) {
  const Json body = must(parse_json(request.body));
  const Json& inputs = body.at("input");
  if (inputs.size() > 10 || body.contains("dimensions")) return {.status = 400};
  Json data;
  for (std::size_t i = inputs.size(); i-- > 0;) {
    const std::size_t length = inputs[i].get<std::string>().size();
    if (length == 0) return {.status = 400};
    if (length > 500) return {.status = 400, .body = "over the context length"};
    data.push_back({{"index", i}, {"embedding", {length, 1}}});
  }
  return {.body = dump({{"data", data}})};
}

TEST(RemoteEmbedder, FitsItselfToAStrictServer) {
  const HttpServer server(strict_server);
  const auto embedder = open(server, 64);
  std::vector<std::string> texts(25);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i].assign(i, 'a');
  const auto vectors = must(embedder->embed(texts, {}));
  ASSERT_EQ(vectors.size(), 25U);
  for (std::size_t i = 1; i < vectors.size(); ++i) {
    EXPECT_NEAR(vectors[i][0] / vectors[i][1], static_cast<double>(i), 1e-4);
    EXPECT_NEAR(std::hypot(vectors[i][0], vectors[i][1]), 1, 1e-6);
  }

  const std::size_t before = server.requests().size();
  must(embedder->embed(texts, {}));
  EXPECT_EQ(server.requests().size() - before, 5U);  // six at a time, and no refusal

  texts[3].assign(100'000, 'a');
  const auto cut = must(embedder->embed(texts, {}));
  EXPECT_NEAR(cut[3][0] / cut[3][1], 500, 0.01);
  EXPECT_EQ(cut[4], vectors[4]);
}

TEST(RemoteEmbedder, RetriesButStopsAtQuotaOrNonsense) {
  const std::vector<std::string> texts{"a", "b"};
  const std::pair<ServedResponse, Code> cases[] = {
      {{429, {}, R"({"error":{"code":"insufficient_quota"}})"}, Code::quota_exhausted},
      {{400, {}, "no"}, Code::model_failed},
      {{.body = R"({"data":[{"embedding":[1]}]})"}, Code::model_failed},
      {{.body = R"({"data":[{"embedding":[1]},{"embedding":[1],"index":0}]})"}, Code::model_failed},
      {{.body = R"({"data":[{"embedding":[1]},{"embedding":[1,2]}]})"}, Code::model_failed},
      {{.body = R"({"data":[{"embedding":[1]},{"embedding":[0]}]})"}, Code::model_failed},
  };
  for (const auto& [response, code] : cases) {
    const HttpServer server(in_turn({{429, {{"Retry-After", "0"}}}, response}));
    EXPECT_EQ(error_of(open(server)->embed(texts, {})).code, code) << response.body;
    EXPECT_GE(server.requests().size(), 2U);
  }
}

TEST(RemoteEmbedder, ItsIdFollowsModelAndWidth) {
  const HttpServer server(strict_server);
  EXPECT_EQ(open(server)->id(), open(server)->id());
  EXPECT_NE(open(server)->id(), open(server, 64)->id());
  EXPECT_NE(open(server)->id(), open(server, 0, "other")->id());
}

}  // namespace
}  // namespace sqlore::testing
