#include "conversation.hpp"

namespace sqlore::testing {
namespace {

ServedResponse thought_and_calls(const std::string& stop_reason) {
  return events({
      R"({"type":"message_start","message":{"usage":{"input_tokens":5,"output_tokens":1,
          "cache_read_input_tokens":100,"cache_creation_input_tokens":20}}})",
      R"({"type":"content_block_start","index":0,"content_block":{"type":"thinking"}})",
      R"({"type":"content_block_delta","index":0,"delta":{"thinking":"hm"}})",
      R"({"type":"content_block_delta","index":0,"delta":{"signature":"c2ln"}})",
      R"({"type":"ping"})",
      R"({"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}})",
      R"({"type":"content_block_delta","index":1,"delta":{"text":"Looking."}})",
      R"({"type":"content_block_start","index":2,
          "content_block":{"type":"tool_use","id":"toolu_1","name":"run","input":{}}})",
      R"({"type":"content_block_delta","index":2,"delta":{"partial_json":"{\"q\""}})",
      R"({"type":"content_block_delta","index":2,"delta":{"partial_json":":1}"}})",
      R"({"type":"content_block_start","index":3,
          "content_block":{"type":"tool_use","id":"toolu_2","name":"run","input":{}}})",
      R"({"type":"message_delta","usage":{"output_tokens":9},"delta":{"stop_reason":")" +
          stop_reason + R"("}})",
      R"({"type":"message_stop"})",
  });
}

const ServedResponse not_streamed{
    .body = R"({"type":"message","content":[{"type":"text","text":"3"}]})"};

TEST(Anthropic, CompletesAToolExchange) {
  Conversation chat("anthropic", {thought_and_calls("tool_use"), not_streamed},
                    {.url = "/v1", .api_key = "key"});
  const ChatReply reply = must(chat.next());
  EXPECT_EQ(chat.thinking, "hm");
  EXPECT_EQ(reply.message.text, "Looking.");
  EXPECT_THAT(calls_of(reply), ElementsAre(R"(run({"q":1}))", "run({})"));
  EXPECT_EQ(reply.usage.prompt_tokens, 125U);
  EXPECT_EQ(reply.usage.completion_tokens, 9U);
  EXPECT_EQ(reply.usage.cache_write_input_tokens, 20U);

  chat.answer_calls(reply);
  chat.request.messages.back().failed = true;
  EXPECT_EQ(must(chat.next()).message.text, "3");
  const ServedRequest seen = chat.server.requests().back();
  EXPECT_EQ(seen.path, "/v1/messages");
  EXPECT_EQ(seen.headers.at("x-api-key"), "key");
  EXPECT_EQ(chat.sent("/system/0/cache_control"), R"({"type":"ephemeral"})");
  EXPECT_EQ(chat.sent("/system/1"), R"({"type":"text","text":"fresh"})");
  EXPECT_EQ(chat.sent("/messages/1/content/0"),
            R"({"type":"thinking","thinking":"hm","signature":"c2ln"})");
  EXPECT_EQ(chat.sent("/messages/1/content/2/input"), R"({"q":1})");
  EXPECT_EQ(chat.sent("/messages/2/content/1/tool_use_id"), R"("toolu_2")");
  EXPECT_EQ(chat.sent("/messages/2/content/1/is_error"), "true");
}

TEST(Anthropic, SendsNoBlankBlockAndNoToolBlockWithoutTools) {
  Conversation chat("anthropic", {not_streamed});
  chat.answer_calls({{.role = Message::Role::assistant, .text = " ", .calls = {{"a:1", "run"}}}});
  must(chat.next());
  EXPECT_THAT(chat.sent("/messages/1/content/0/id"), ::testing::MatchesRegex(R"("[0-9a-f]{9}")"));
  chat.request.tools.clear();
  must(chat.next());
  EXPECT_EQ(chat.sent("/messages/2/content/0"), R"({"type":"text","text":"Result of run:\n3"})");
}

TEST(Anthropic, TellsTheEndingsApart) {
  ServedResponse unfinished = thought_and_calls("tool_use");
  unfinished.pieces.pop_back();
  Conversation chat("anthropic",
                    {thought_and_calls("max_tokens"), thought_and_calls("refusal"), unfinished},
                    {.retries = 0});
  const ChatReply reply = must(chat.next());
  EXPECT_TRUE(reply.cut_off);
  EXPECT_THAT(reply.message.calls, IsEmpty());
  EXPECT_THAT(error_of(chat.next()).message, HasSubstr("declined"));
  EXPECT_THAT(error_of(chat.next()).message, HasSubstr("broke off"));
}

}  // namespace
}  // namespace sqlore::testing
