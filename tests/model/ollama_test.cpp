#include "conversation.hpp"

namespace sqlore::testing {
namespace {

TEST(Ollama, CompletesAToolExchangeInAContextOfTheSetSize) {
  const ServedResponse lines{
      .pieces = {R"({"message":{"thinking":"hm","content":"Looking."},"done":false})", "\n",
                 R"({"message":{"tool_calls":[{"function":{"name":"run","arguments":{"q":1}}}]}})",
                 "\n", R"({"done":true,"prompt_eval_count":7,"eval_count":2})"}};
  Conversation chat("ollama", {lines, {.body = R"({"done":true,"done_reason":"length"})"}},
                    {.url = "/v1/", .temperature = 0.5, .options = R"({"options":{"seed":1}})"});
  const ChatReply reply = must(chat.next());
  EXPECT_EQ(chat.text, "Looking.");
  EXPECT_THAT(calls_of(reply), ElementsAre(R"(run({"q":1}))"));
  EXPECT_EQ(reply.usage.prompt_tokens, 7U);

  chat.answer_calls(reply);
  EXPECT_TRUE(must(chat.next()).cut_off);
  EXPECT_EQ(chat.server.requests().back().path, "/api/chat");
  EXPECT_EQ(chat.sent("/options"),
            R"({"num_ctx":16384,"num_predict":4096,"temperature":0.5,"seed":1})");
  EXPECT_EQ(chat.sent("/truncate"), "false");
  EXPECT_EQ(chat.sent("/messages/2/thinking"), R"("hm")");
  EXPECT_EQ(chat.sent("/messages/2/tool_calls/0/function/arguments"), R"({"q":1})");
  EXPECT_EQ(chat.sent("/messages/3/tool_name"), R"("run")");
}

TEST(Ollama, SaysAtOnceHowToStartTheServer) {
  const std::string url = HttpServer(in_turn({{.body = "{}"}})).url();
  const Reporter no_retry{.warn = [](std::string_view message) { ADD_FAILURE() << message; }};
  const auto model = must(open_chat_model({"ollama", "tiny", url}, no_retry));
  const Error error = error_of(model->chat({}, {}, {}));
  EXPECT_EQ(error.code, Code::network);
  EXPECT_THAT(error.message, HasSubstr("`ollama serve`"));
}

}  // namespace
}  // namespace sqlore::testing
