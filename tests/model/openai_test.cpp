#include <set>

#include "conversation.hpp"
#include "support/scripted_model.hpp"

namespace sqlore::testing {
namespace {

ServedResponse calling(const std::vector<std::string>& deltas, const std::string& end = "stop") {
  std::vector<std::string> payloads;
  payloads.reserve(deltas.size() + 1);
  for (const std::string& call : deltas)
    payloads.push_back(delta(R"("tool_calls":[)" + call + "]"));
  payloads.push_back(delta("", end));
  return events(payloads);
}

TEST(OpenAi, FollowsAScript) {
  ScriptedModel script({{.text = "Let me look at the café's orders.",
                         .calls = {{"a", "{}"}, {"b", R"({"sql":"SELECT 1 FROM orders"})"}}},
                        cut_off("So")});
  const auto model = must(open_chat_model({"openai", "any", script.url(), "key"}, {}));
  const ChatReply reply = must(model->chat({}, {}, {}));
  EXPECT_EQ(reply.message.text, "Let me look at the café's orders.");
  EXPECT_THAT(calls_of(reply), ElementsAre("a({})", R"(b({"sql":"SELECT 1 FROM orders"}))"));
  EXPECT_EQ(reply.usage.prompt_tokens, ScriptedModel::prompt_tokens);
  EXPECT_TRUE(must(model->chat({}, {}, {})).cut_off);
  EXPECT_THAT(error_of(model->chat({}, {}, {})).message, HasSubstr("script ended"));
}

TEST(OpenAi, WritesTheRequest) {
  Conversation chat("openai", {answer("3")},
                    {.url = "/base/?version=2",
                     .api_key = "key\n",
                     .options = R"({"seed":1,"stream_options":null})"});
  must(chat.next());
  EXPECT_EQ(chat.server.requests()[0].target, "/base/chat/completions?version=2");
  EXPECT_EQ(chat.server.requests()[0].headers.at("authorization"), "Bearer key");
  EXPECT_EQ(chat.sent("/messages/0"), R"({"role":"system","content":"stable\n\nfresh"})");
  EXPECT_EQ(chat.sent("/tools/0/function/parameters/properties/q/type"), R"("string")");
  EXPECT_EQ(chat.sent("/max_tokens"), "4096");
  EXPECT_EQ(chat.sent("/seed"), "1");
  EXPECT_EQ(chat.sent("/temperature"), "absent");
  EXPECT_EQ(chat.sent("/stream_options"), "absent");
}

TEST(OpenAi, AssemblesCallsHoweverTheyAreKeyed) {
  const std::vector<std::string> cases[] = {
      // Interleaved by index.
      {R"({"index":0,"id":"a","function":{"name":"run"}})",
       R"({"index":1,"id":"b","function":{"name":"run","arguments":"{\"q\":2}"}})",
       R"({"index":0,"id":"","function":{"name":"","arguments":"{\"q\":1}"}})"},
      // One index for all.
      {R"({"index":0,"id":"a","function":{"name":"run","arguments":"{\"q\":1}"}})",
       R"({"index":0,"id":"b","function":{"name":"run","arguments":"{\"q\""}})",
       R"({"index":0,"function":{"arguments":":2}"}})"},
      // One id for all, and the name in every delta.
      {R"({"index":0,"id":"a","function":{"name":"run","arguments":"{\"q\":"}})",
       R"({"index":0,"id":"a","function":{"name":"run","arguments":"1}"}})",
       R"({"index":1,"id":"a","function":{"name":"run","arguments":"{\"q\":2}"}})"},
      // Neither, and arguments as objects.
      {R"({"function":{"name":"run","arguments":{"q":1}}})",
       R"({"id":"null","function":{"name":"run","arguments":{"q":2}}})"},
  };
  for (const auto& deltas : cases) {
    Conversation chat("openai", {calling(deltas)});
    std::set<std::string> ids{""};
    for (int step = 0; step < 2; ++step) {
      const ChatReply reply = must(chat.next());
      EXPECT_THAT(calls_of(reply), ElementsAre(R"(run({"q":1}))", R"(run({"q":2}))")) << deltas[0];
      for (const ToolCall& call : reply.message.calls) EXPECT_TRUE(ids.insert(call.id).second);
      chat.answer_calls(reply);
    }
  }
}

TEST(OpenAi, GivesNoCallFromAReplyThatWasCutOff) {
  Conversation chat("openai",
                    {calling({R"({"function":{"name":"run","arguments":"{}"}})"}, "length")});
  const ChatReply reply = must(chat.next());
  EXPECT_TRUE(reply.cut_off);
  EXPECT_THAT(reply.message.calls, IsEmpty());
}

TEST(OpenAi, PassesMalformedArgumentsOnButNotBack) {
  Conversation chat("vllm", {calling({R"({"function":{"name":"run","arguments":"{oops"}})"})});
  const ChatReply reply = must(chat.next());
  EXPECT_THAT(calls_of(reply), ElementsAre("run({oops)"));
  chat.answer_calls(reply);
  must(chat.next());
  EXPECT_EQ(chat.sent("/messages/2/tool_calls/0/function/arguments"), R"("{}")");
}

TEST(OpenAi, ReadsAReplyThatIsNotStreamed) {
  Conversation chat("openai", {{.body = R"(
    {"choices": [{"message": {"reasoning": "hm", "tool_calls": [{"function": {"name": "run"}}],
                              "content": [{"type": "thinking", "thinking": [{"text": "m"}]},
                                          {"type": "text", "text": "Hi"}]}}],
     "usage": {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 16,
               "prompt_tokens_details": {"cached_tokens": 4},
               "completion_tokens_details": {"reasoning_tokens": 5}}})"}});
  const ChatReply reply = must(chat.next());
  EXPECT_EQ(chat.text, "Hi");
  EXPECT_EQ(chat.thinking, "hmm");
  EXPECT_THAT(calls_of(reply), ElementsAre("run({})"));
  EXPECT_EQ(reply.usage.completion_tokens, 7U);
  EXPECT_EQ(reply.usage.cache_read_input_tokens, 4U);
  EXPECT_EQ(reply.usage.thought_tokens, 5U);
}

TEST(OpenAi, ReplaysOpaqueFieldsToTheirOriginOnly) {
  const std::string signature = R"({"google":{"thought_signature":"c2ln"}})";
  Conversation chat("gemini",
                    {events({delta(R"("reasoning_content":"ha","trace":[1],"lane":"x")"),
                             delta(R"("reasoning_content":"ha","trace":[2],"lane":"x")"),
                             delta(R"("tool_calls":[{"function":{"name":"run"},"extra_content":)" +
                                   signature + "}]"),
                             "[DONE]"})});
  chat.answer_calls(must(chat.next()));
  must(chat.next());
  EXPECT_EQ(chat.sent("/messages/2/tool_calls/0/extra_content"), signature);
  EXPECT_EQ(chat.sent("/messages/2/reasoning_content"), R"("haha")");
  EXPECT_EQ(chat.sent("/messages/2/trace"), "[1,2]");
  EXPECT_EQ(chat.sent("/messages/2/lane"), R"("x")");
  EXPECT_EQ(chat.sent("/messages/2/tool_calls/0/id"), chat.sent("/messages/3/tool_call_id"));

  Conversation other("xai", {answer("3")});
  other.request = chat.request;
  must(other.next());
  EXPECT_THAT(other.sent(""), Not(::testing::ContainsRegex("c2ln|haha|trace")));
}

TEST(OpenAi, PresetsMeetTheirProvidersDemands) {
  const struct {
    std::string provider, pointer, value;
  } cases[] = {
      {"mistral", "/stream_options", "absent"},
      {"mistral", "/messages/2/tool_calls/0/id", R"("[0-9a-f]{9}")"},
      {"mistral", "/messages/3/tool_call_id", R"("[0-9a-f]{9}")"},
      {"mistral", "/messages/4/role", R"("assistant")"},
      {"deepseek", "/messages/2/reasoning_content", R"("")"},
      {"gemini", "/messages/2/tool_calls/0/extra_content/google/thought_signature", R"("skip.*")"},
      {"gemini", "/tools/0/function/parameters/properties/q/type", R"("string")"},
      {"gemini", "/tools/0/function/parameters/additionalProperties", "absent"},
      {"llama.cpp", "/messages/4/role", R"("user")"},
      {"xai", "/stream_options/include_usage", "true"},
  };
  for (const auto& [provider, pointer, value] : cases) {
    Conversation chat(provider, {answer("3")});
    chat.request.tools[0].parameters = R"({"type":"object","additionalProperties":false,
                                           "properties":{"q":{"type":["null","string"]}}})";
    chat.answer_calls({{.role = Message::Role::assistant, .calls = {{"call_1", "run", "{}"}}}});
    chat.request.messages.push_back({Message::Role::user, "And now?"});
    must(chat.next());
    EXPECT_THAT(chat.sent(pointer), ::testing::MatchesRegex(value)) << provider << pointer;
  }
}

TEST(OpenAi, LearnsFromARefusedParameter) {
  const struct {
    std::string refusal, pointer, value;
  } cases[] = {
      {"'max_tokens' is unsupported. Use 'max_completion_tokens'", "/max_completion_tokens",
       "4096"},
      {"unknown field stream_options", "/stream_options", "absent"},
      {"Function tools with reasoning_effort are not supported", "/reasoning_effort", R"("none")"},
  };
  for (const auto& [refusal, pointer, value] : cases) {
    const ServedResponse refused{.status = 400, .body = refusal};
    Conversation chat("openai", {refused, answer("3")});
    must(chat.next());
    must(chat.next());
    EXPECT_EQ(chat.sent(pointer), value);
    EXPECT_EQ(chat.server.requests().size(), 3U);

    Conversation hopeless("openai", {refused});
    EXPECT_THAT(error_of(hopeless.next()).message, HasSubstr(refusal));
    EXPECT_EQ(hopeless.server.requests().size(), 2U);
  }
}

}  // namespace
}  // namespace sqlore::testing
