#pragma once

#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "model/chat.hpp"
#include "support/http_server.hpp"
#include "support/results.hpp"

namespace sqlore::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// One server-sent event for each payload, with line breaks taken out.
ServedResponse events(const std::vector<std::string>& payloads);

// An OpenAI-style event.
std::string delta(const std::string& fields, const std::string& finish_reason = "");

// A complete OpenAI-style stream of one piece of text.
ServedResponse answer(const std::string& text);

// A chat model whose server gives set responses, and all that the two did.
struct Conversation {
  Conversation(const std::string& provider, std::vector<ServedResponse> responses,
               ModelSettings given = {});

  Result<ChatReply> next();

  // Adds the reply to the request, with a result for each of its calls.
  void answer_calls(const ChatReply& reply);

  // As one line of JSON, what a JSON pointer finds in the last request; "absent" if nothing.
  [[nodiscard]] std::string sent(const std::string& pointer) const;

  HttpServer server;
  ModelSettings settings;
  std::unique_ptr<ChatModel> model;
  ChatRequest request;
  std::stop_source stop;
  bool stop_at_first_sign = false;  // of a piece or a warning
  std::string text;
  std::string thinking;
  std::vector<std::string> warnings;
};

// Each as name(arguments).
std::vector<std::string> calls_of(const ChatReply& reply);

}  // namespace sqlore::testing
