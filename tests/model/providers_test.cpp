#include "model/providers.hpp"

#include "conversation.hpp"
#include "support/variable.hpp"

namespace sqlore::testing {
namespace {

TEST(Providers, ReadOllamaHost) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "http://127.0.0.1:11434"},
      {"0.0.0.0", "http://127.0.0.1:11434"},
      {":99", "http://127.0.0.1:99"},
      {"[::1]", "http://[::1]:11434"},
      {"a.test:99/llm/", "http://a.test:99/llm"},
      {"https://a.test/v1", "https://a.test"},
      {"http://api", "http://api"},
  };
  for (const auto& [host, url] : cases) {
    const Variable variable("OLLAMA_HOST", host);
    EXPECT_EQ(model::endpoint_url(*must(model::find_provider("ollama")), "", "/api/chat"),
              url + "/api/chat");
  }
}

TEST(Providers, SendOnlyTheirOwnKey) {
  const Variable openai("OPENAI_API_KEY", "for-openai");
  const Variable xai("XAI_API_KEY", "");
  Conversation with_key("openai", {answer("3")});
  must(with_key.next());
  EXPECT_EQ(with_key.server.requests()[0].headers.at("authorization"), "Bearer for-openai");
  Conversation without("xai", {answer("3")});
  must(without.next());
  EXPECT_FALSE(without.server.requests()[0].headers.contains("authorization"));
}

TEST(Providers, WarnOfAKeyFromTheEnvironmentThatWouldTravelUnencrypted) {
  const Variable openai("OPENAI_API_KEY", "for-openai");
  std::string warning;
  must(open_chat_model({"openai", "tiny", "http://a.test/v1"},
                       {.warn = [&](std::string_view message) { warning = message; }}));
  EXPECT_THAT(warning, HasSubstr("OPENAI_API_KEY is sent unencrypted"));
}

TEST(Providers, RefuseWrongSettings) {
  const Variable key("ANTHROPIC_API_KEY", "");
  const struct {
    ModelSettings settings;
    Code code;
    std::string words;
  } cases[] = {
      {{"olama", "tiny"}, Code::configuration, "Did you mean"},
      {{"ollama", ""}, Code::configuration, "model.name"},
      {{"vllm", "tiny", "a.test:8000"}, Code::configuration, "model.url"},
      {{.provider = "vllm", .name = "tiny", .options = "[]"}, Code::configuration, "model.options"},
      {{"anthropic", "tiny"}, Code::bad_key, "Set ANTHROPIC_API_KEY"},
  };
  for (const auto& [settings, code, words] : cases) {
    const Error error = error_of(open_chat_model(settings, {}));
    EXPECT_EQ(error.code, code);
    EXPECT_THAT(error.describe(), HasSubstr(words));
  }
}

}  // namespace
}  // namespace sqlore::testing
