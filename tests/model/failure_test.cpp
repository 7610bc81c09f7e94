#include <chrono>

#include "conversation.hpp"

namespace sqlore::testing {
namespace {

using Ending = ServedResponse::Ending;
using namespace std::chrono_literals;

TEST(Failure, ALastingOneStopsAtOnceAndNamesTheNextStep) {
  const struct {
    std::string provider;
    int status;
    std::string body;
    Code code;
    std::string words;
  } cases[] = {
      {"openai", 401, R"({"error":{"message":"bad sk-sec***"}})", Code::bad_key, "model.api_key"},
      {"openai", 403, "sk-secret-1 may not", Code::bad_key, "[key] may not"},
      {"gemini", 400, R"([{"error":{"message":"API key not valid"}}])", Code::bad_key, "api_key"},
      {"openai", 429, R"({"error":{"code":"insufficient_quota"}})", Code::quota_exhausted, "quota"},
      {"deepseek", 402, "", Code::quota_exhausted, "billing"},
      {"gemini", 429, R"({"error":{"details":[{"violations":[{"quotaId":"RequestsPerDay"}]}]}})",
       Code::quota_exhausted, "quota"},
      {"gemini", 429, R"({"error":{"details":[{"retryDelay":"900s"}]}})", Code::model_failed,
       "wait of 900 s"},
      {"openai", 400, R"({"error":{"code":"context_length_exceeded"}})", Code::context_overflow,
       "context_window"},
      {"llamacpp", 400, R"({"error":{"type":"exceed_context_size_error"}})", Code::context_overflow,
       "context_window"},
      {"anthropic", 400, R"({"error":{"message":"prompt is too long"}})", Code::context_overflow,
       "context_window"},
      {"ollama", 400, R"({"error":"tiny does not support tools"})", Code::tools_unsupported,
       "model.tools"},
      {"vllm", 400, R"({"message":"needs --enable-auto-tool-choice"})", Code::tools_unsupported,
       "--enable-auto-tool-choice"},
      {"llamacpp", 500, R"({"error":{"message":"tools need --jinja"}})", Code::tools_unsupported,
       "--jinja"},
      {"llamacpp", 500, "chat template failed", Code::model_failed, "template"},
      {"ollama", 404, R"({"error":"model not found"})", Code::model_failed, "`ollama pull tiny`"},
      {"vllm", 404, R"({"detail":"Not Found"})", Code::model_failed, "ends in /v1"},
      {"anthropic", 400, "temperature is refused", Code::model_failed, "Remove model.temperature"},
      {"openai", 200, R"(data: {"error":{"code":402}})", Code::quota_exhausted, "billing"},
      {"openai", 200, "<html>sk-secret-1</html>", Code::model_failed, "not a reply: <html>[key]"},
      {"openai", 200, R"({"choices":7})", Code::model_failed, "not a reply"},
      {"openai", 200, delta("", "content_filter"), Code::model_failed, "declined"},
  };
  for (const auto& [provider, status, body, code, words] : cases) {
    Conversation chat(provider, {{.status = status, .body = body}}, {.api_key = "sk-secret-1"});
    const Error error = error_of(chat.next());
    EXPECT_EQ(error.code, code) << body;
    EXPECT_THAT(error.message, HasSubstr(words));
    EXPECT_THAT(error.message, Not(HasSubstr("sk-sec")));
    EXPECT_EQ(chat.server.requests().size(), 1U) << body;
  }
}

TEST(Failure, APassingOneIsRetriedAfterTheWaitThatWasAsked) {
  const std::pair<ServedResponse, std::string> cases[] = {
      {{429, {{"Retry-After", "9"}, {"retry-after-ms", "20"}}}, "0.02"},
      {{529, {{"Retry-After", "0.03"}}}, "0.03"},
      {{503, {{"Retry-After", "Sat, 01 Jan 2000 00:00:00 GMT"}}}, "0"},
      {{400, {{"Retry-After", "0"}, {"x-should-retry", "true"}}}, "0"},
      {events({R"({"type":"error","error":{"type":"overloaded_error"}})"}), "0.5"},
  };
  for (const auto& [response, seconds] : cases) {
    Conversation chat("openai", {response, answer("3")});
    const auto start = std::chrono::steady_clock::now();
    EXPECT_EQ(must(chat.next()).message.text, "3");
    EXPECT_GE((std::chrono::steady_clock::now() - start) / 1.0s, std::stod(seconds));
    EXPECT_THAT(chat.warnings, ElementsAre(HasSubstr("retry 1 of 3 in " + seconds + " s")));
  }
}

TEST(Failure, RetriesRunOut) {
  Conversation chat("openai", {{500, {{"Retry-After", "0"}}, "busy"}}, {.retries = 2});
  EXPECT_THAT(error_of(chat.next()).message, HasSubstr("answered 500: busy"));
  EXPECT_EQ(chat.server.requests().size(), 3U);
}

TEST(Failure, ABrokenStreamIsNeverAReply) {
  const std::string call = delta(R"("tool_calls":[{"function":{"name":"run","arguments":"{}"}}])");
  ServedResponse dropped = events({call});
  dropped.ending = Ending::drop;
  for (const ServedResponse& response :
       {dropped, events({call}), events({call, "{\"choi"}), events({"[DONE]"}), ServedResponse{},
        events({call, delta("", "error"), delta("", "stop"), "[DONE]"}),
        events({call, R"({"error":"lost"})", "[DONE]"})}) {
    EXPECT_FALSE(Conversation("openai", {response}, {.retries = 0}).next());
  }
}

TEST(Failure, ARetryShowsNoTextTwice) {
  const std::pair<std::string, std::string> cases[] = {{"There are 3", "There are 3"},
                                                       {"Three", "There a\nThree"}};
  for (const auto& [second, shown] : cases) {
    Conversation chat("openai", {events({delta(R"("content":"There a")")}), answer(second)});
    EXPECT_EQ(must(chat.next()).message.text, second);
    EXPECT_EQ(chat.text, shown);
  }
}

TEST(Failure, CancellingEndsAStreamOrAWait) {
  ServedResponse stalled = events({delta(R"("content":"There")")});
  stalled.ending = Ending::stall;
  for (const ServedResponse& response : {stalled, ServedResponse{429, {{"Retry-After", "120"}}}}) {
    Conversation chat("openai", {response});
    chat.stop_at_first_sign = true;
    EXPECT_EQ(error_of(chat.next()).code, Code::cancelled);
    EXPECT_EQ(chat.server.requests().size(), 1U);
  }
}

TEST(Failure, SilenceTimesOutWithNoRetry) {
  Conversation chat("openai", {{.ending = Ending::stall}}, {.timeout = 50ms});
  EXPECT_EQ(error_of(chat.next()).code, Code::timeout);
  EXPECT_THAT(chat.warnings, IsEmpty());
}

}  // namespace
}  // namespace sqlore::testing
